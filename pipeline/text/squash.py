import unicodedata


class _Dropping(dict[int, int | None]):
    """A table for `str.translate` that fills itself as characters are met."""

    def __missing__(self, code: int) -> int | None:
        is_dropped = chr(code).isspace() or unicodedata.category(chr(code)).startswith("P")
        self[code] = None if is_dropped else code
        return self[code]


_DROPPING = _Dropping()


def squash(text: str) -> str:
    """How written answers are compared: NFKC, case folded, with no punctuation or space."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_DROPPING)
