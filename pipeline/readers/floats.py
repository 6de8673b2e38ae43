"""Recognises captions and table rows that a PDF parser took for paragraphs."""

import re

CAPTION = re.compile(
    r"(?:Supplementary )?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Algorithm|Listing) ?"
    r"(?:[A-Z]?\.?\d{1,3}[a-z]?|[IVX]{1,5})(?: ?[:|]|\. (?=[A-Z(])|\.?$)"
)
_NUMERAL = re.compile(r"[-+−±(\[]*\d[\d.,/±]*[%)\]*†kKM]*|[-–±|]")
LONGEST_CAPTION = 600


def is_float(text: str) -> bool:
    text = text.strip()
    if text.startswith("data:image/") or re.fullmatch(r"[A-Za-z0-9+/=]{200,}", text):
        return True
    # A parser often runs a long caption on into the prose after it, which must not be lost.
    if CAPTION.match(text):
        return len(text) <= LONGEST_CAPTION
    if text.endswith((".", ",", ":")):
        return False
    words = text.split()
    numerals = sum(1 for word in words if _NUMERAL.fullmatch(word))
    return numerals > 2 and 2 * numerals >= len(words)
