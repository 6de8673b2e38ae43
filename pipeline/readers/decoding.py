"""Bytes to text."""

import codecs
from contextlib import suppress

from charset_normalizer import from_bytes

from nlpgen_site.errors import Refusal

# Left to choose among all encodings, the detector takes short Western texts for others.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(content: bytes, declared: str | None = None) -> str:
    for encoding in ("utf-8", declared):
        with suppress(UnicodeError, LookupError):
            if encoding and b"\x00" not in content[:4]:
                return content.removeprefix(codecs.BOM_UTF8).decode(encoding)
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if best is None:
        raise Refusal("it is neither a PDF nor text in UTF-8, UTF-16 or Windows-1252")
    return str(best).removeprefix("\ufeff")
