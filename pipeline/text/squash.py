import unicodedata


def squash(text: str) -> str:
    """The form in which written answers are compared: NFKC, case folded, no punctuation or space."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(
        character
        for character in folded
        if not character.isspace() and not unicodedata.category(character).startswith("P")
    )
