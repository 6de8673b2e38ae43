"""Which letters a PDF's character codes stand for."""

import re
import unicodedata
from functools import cache

UNKNOWN_GLYPH = "\ufffd"
# Typesetters' mathematical fonts often name these signs after the Latin letters in their places.
MISNAMED_SIGNS = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")"}

_LINE_END_HYPHEN = 2  # PDFium's own code for it.
# Word processors give the Symbol font's characters as private ones, from U+F020 on.
_SYMBOLS = {
    0xF000 + ord(place): sign
    for places, signs in (
        ("abcdefghiklmnopqrstuwxyz", "αβχδεφγηικλμνοπθρστυωξψζ"),
        ("DFGLPQSWY", "ΔΦΓΛΠΘΣΩΨ"),
        (" %()+-<=>\xa2\xa3\xa7\xae\xb0\xb1\xb3\xb4\xb7\xb9\xbb", " %()+−<=>′≤▪→°±≥×•≠≈"),
    )
    for place, sign in zip(places, signs, strict=True)
}
# Where TeX's two text encodings differ from ASCII.
_TEX = {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "“", 17: "”", 21: "–", 22: "—"}
_TEX |= {27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl", 34: "”", 92: "“", 123: "–", 124: "—"}
_MATHABX = dict(zip("`´ˆ˜˘˝¨“„«‰ăąďěÑpq", "+−×÷±°·=∼≈≠<>≤≥→()", strict=True))
# TeX prints an accent and its letter as two glyphs.
ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˚¯˙˝¸",
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0304\u0307\u030b\u0327",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(f"([{''.join(ACCENTS)}])([A-Za-zı])")


def letters_of(codes: list[int], unmapped: list[int]) -> list[str]:
    """At the `unmapped` places, a code is only the glyph's place in its font."""
    letters = list(map(_letter, codes))
    # TeX's bitmap fonts name no letter, but keep them in their usual places.
    is_ascii = "".join(letters[n] for n in unmapped).count("the") > 1
    for n in unmapped:
        is_printable = 32 <= codes[n] < 127 or codes[n] in _TEX
        letters[n] = _TEX.get(codes[n], letters[n]) if is_ascii and is_printable else UNKNOWN_GLYPH
    return letters


@cache
def _letter(code: int) -> str:
    if code == _LINE_END_HYPHEN:
        return "-"
    if code in _SYMBOLS:
        return _SYMBOLS[code]
    letter = chr(code) if code <= 0x10FFFF else UNKNOWN_GLYPH
    if letter.isspace():
        return " "
    return UNKNOWN_GLYPH if unicodedata.category(letter) in ("Cc", "Co") else letter


def signs_of(font: str) -> dict[str, str]:
    """For a font that is known to give its signs the names of letters and accents."""
    return _MATHABX if font.startswith("TeX-matha") else {}


def composed(text: str) -> str:
    """With accents on their letters, and the halves of each surrogate pair joined."""

    def compose(pair: re.Match[str]) -> str:
        letter = unicodedata.normalize("NFC", pair[2].replace("ı", "i") + ACCENTS[pair[1]])
        is_quotation = pair[1] == "`" and not text[pair.start() - 1 : pair.start()].isalpha()
        return letter if len(letter) == 1 and not is_quotation else pair[0]

    whole = _LOOSE_ACCENT.sub(compose, text).encode("utf-16", "surrogatepass")
    return whole.decode("utf-16", "replace")
