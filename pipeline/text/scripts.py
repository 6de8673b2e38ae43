"""Writes superscripts and subscripts as plain text: 10⁶, CO₂, p_R, and a raised citation as [4].

A reader puts marks around what its format raises, lowers or cites, and `spell_out` replaces them.
"""

import re
from functools import partial

RAISED, LOWERED, CITED = "\x01\x02", "\x03\x04", "\x05\x06"
"""Each is an opening and a closing mark."""

_PLAIN = "0123456789+-−–=()"
_HIGH = dict(zip(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
_LOW = dict(zip(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
_MARK = re.compile("[\x01-\x06]")
_INNERMOST = re.compile("\x01([^\x01-\x04]*)\x02|\x03([^\x01-\x04]*)\x04")
_CITED_AND_RAISED = re.compile("\x05\\s*\x01([^\x01-\x06]*)\x02\\s*\x06")
_BETWEEN_CITATIONS = re.compile("(\x06[,–−\\- ]*|[(\\[])\x02([,–−-] ?)?\x01(?=\x05)")
# Raised pieces that touch are one, but a power is no part of the citation after it.
_TOUCHING = re.compile("\x02\x01(?!\x05)|\x04\x03")
_BARE_CITATIONS = re.compile("(?:\x05\\d{1,3}(?: ?[,–−-] ?\\d{0,3})*+\x06(?:[,–−-]? ?(?=\x05))?)+")
_NUMBERS = re.compile(r"[1-9]\d{0,2}(?: ?[,–−-] ?[1-9]\d{0,2})*")
_NEEDS_NO_RAISING = re.compile(r"[*∗†‡§¶®™©°′″'’,. ]*")
_TAKES_NO_POWER = re.compile(
    r"(?:[.,;:”\"%]|[^\W\d_]{4}|[A-Z]{3}|\b(?:19|20)\d\d|[A-Z][A-Za-z]-?\d{1,2}"
    r"|\([^()+−=/×*]{2,}(?<![\d ].)\))$"
)
_UNIT = re.compile(r"(?:met(?:er|re)|mile|inch(?:e)?|feet|pixel|voxel|second|degree|micron)s?$")
_DEEPEST = 5


def raised(text: str) -> str:
    return text if _NEEDS_NO_RAISING.fullmatch(text) else _shifted(text, _HIGH, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOW, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    if set(closed_up := text.replace(" ", "")) <= forms.keys():
        return "".join(forms[character] for character in closed_up)
    is_one_piece = re.fullmatch(r"\w+|.|\([^()]*\)|\[[^\[\]]*\]", text)
    return sign + (text if is_one_piece else f"({text})")


def spell_out(marked: str, guesses_citations: bool = True) -> str:
    if not _MARK.search(marked):
        return marked
    text = _CITED_AND_RAISED.sub("\x01\x05\\1\x06\x02", marked)
    text = _BETWEEN_CITATIONS.sub(r"\1\2", _TOUCHING.sub("", text))
    for _ in range(_DEEPEST):
        text = _INNERMOST.sub(partial(_script, guesses_citations), text)
    return _MARK.sub("", _BARE_CITATIONS.sub(_bare_citation, text))


def _script(guesses_citations: bool, found: re.Match[str]) -> str:
    whole = found[0][1:-1]
    inner = " ".join(_MARK.sub("", whole).split())
    before, after = _before(found), found.string[found.end() : found.end() + 1]
    if found[2] is not None:
        written = lowered(inner)
    elif inner and (
        CITED[0] in whole or (guesses_citations and _looks_cited(inner, before, after))
    ):
        written = _bracketed(inner, before)
    elif before.rstrip()[-1:].isdigit() and inner in ("st", "nd", "rd", "th"):
        written = inner
    elif inner in ("o", "º") and before.rstrip()[-1:].isdigit():
        written = "°"
    else:
        written = raised(inner)
    if written[:1] in ("^", "_") and written[-1].isalnum() and after.isalnum() and whole[-1] != " ":
        written = f"{written[0]}({inner})"
    return written + " " * whole[-1:].isspace()


def _looks_cited(inner: str, before: str, after: str) -> bool:
    """PubMed marks no citations. One follows a word or a stop, and a power a number or a symbol."""
    if not _NUMBERS.fullmatch(inner) or after.isalnum() or not before.strip():
        return False
    if not inner.isdigit():
        return not re.search(r"\b\d{1,2}$", before)
    return len(inner) < 3 and bool(_TAKES_NO_POWER.search(before)) and not _UNIT.search(before)


def _bare_citation(found: re.Match[str]) -> str:
    """Some files leave the raising of a citation's number to a style sheet."""
    before = _before(found)
    is_enclosed = re.search(r"[(\[][^()\[\]]*(?<![^\W\d_])$", before)
    # GROBID takes some powers of ten for citations.
    if is_enclosed or re.search(r"\b(?:refs?\.?|references?|10) $", before, re.I):
        return found[0]
    return _bracketed(_MARK.sub("", found[0]), before)


def _before(found: re.Match[str]) -> str:
    return _MARK.sub("", found.string[max(0, found.start() - 80) : found.start()])


def _bracketed(citation: str, before: str) -> str:
    space = "" if not before or before[-1] in " .([" else " "
    is_bracketed = citation[0] in "([" or before.endswith(("(", "["))
    return space + (citation if is_bracketed else f"[{re.sub(' ?, ?', ',', citation)}]")
