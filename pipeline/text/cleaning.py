"""Makes text safe to store and plain to read, without changing its words."""

import re
import unicodedata

# Control characters, lone surrogates, zero-width marks and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\u200b\ufeff\ufffe\uffff]"
)
_SOFT_HYPHEN = re.compile("\u00ad\\s*")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def clean(text: str) -> str:
    """One line with single spaces, no ligatures, and nothing that a database would refuse."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _SOFT_HYPHEN.sub("", text)
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())
