import unicodedata


def squash(text: str) -> str:
    """How written answers are compared: NFKC, case folded, with no punctuation or space."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(
        character
        for character in folded
        if not character.isspace() and not unicodedata.category(character).startswith("P")
    )
