"""Which encoding a user's file is in, and telling them when it is not UTF-8."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO

from nlpgen_site.errors import Refusal

NAMES = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "mac-roman": "Mac Roman",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
}
# Given more to choose from, even Mac Roman, chardet takes short Windows-1252 texts for others.
_GUESSED = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_ADVICE = "choose its encoding (--encoding), or save it as UTF-8."
_BLOCK = 1 << 16
_WORDS_SHOWN, _FILES_SHOWN = 5, 20
_reading: ContextVar[tuple[str, list[str]]] = ContextVar("reading")


@contextmanager
def reading_as(encoding: str | None) -> Iterator[list[str]]:
    """Files opened inside it are in this encoding, if any. Gives a note on each not in UTF-8."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except LookupError:
        raise Refusal(f"“{encoding}” is not an encoding. Try {', '.join(NAMES)}.") from None
    notes: list[str] = []
    token = _reading.set((encoding or "", notes))
    try:
        yield notes
    finally:
        _reading.reset(token)


def in_brief(notes: list[str]) -> list[str]:
    more = f"{len(notes) - _FILES_SHOWN:,} more files were not read as UTF-8."
    return [*notes[:_FILES_SHOWN], more] if len(notes) > _FILES_SHOWN else notes


def decode(content: bytes, declared: str | None = None, name: str = "The file") -> str:
    return content.decode(encoding_of(io.BytesIO(content), name, declared)).removeprefix("\ufeff")


def encoding_of(file: BinaryIO, name: str, declared: str | None = None) -> str:
    """Checks the whole file, so that reading it cannot then fail, and closes it."""
    from chardet import detect, registry

    chosen, notes = _reading.get(("", []))
    excerpt = block = file.read(_BLOCK)
    # The first accent may come after gigabytes of ASCII.
    while block.isascii() and (block := file.read(_BLOCK)):
        excerpt = excerpt[:_BLOCK] + block
    excerpt += file.read(_BLOCK)
    among = [*_GUESSED, registry.lookup_encoding(declared or "") or "ascii"]
    found = chosen or detect(excerpt, include_encodings=among)["encoding"] or "utf-8"
    encoding = codecs.lookup(found).name.removesuffix("-sig").replace("ascii", "utf-8")
    shown, words = NAMES.get(encoding, encoding.upper()), dict[str, None]()
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding) as text:
            while line := text.readline(_BLOCK):
                if encoding == "utf-8" or line.isascii():
                    continue
                if len(words) < _WORDS_SHOWN:
                    words |= dict.fromkeys(re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", line))
                if encoding == "cp1252" and not chosen:
                    _refuse_utf8(line.encode(encoding), name)
    except UnicodeError:
        raise Refusal(f"{name} is not {shown} text, or it mixes encodings: {_ADVICE}") from None
    if encoding == "utf-8":
        return "utf-8-sig"
    sample = ", ".join(f"“{word}”" for word in list(words)[:_WORDS_SHOWN])
    ending = f": {sample}. If that is wrong, {_ADVICE}" if sample else "."
    if (note := f"{name} was read as {shown}{ending}") not in notes:
        notes.append(note)
    return encoding


def _refuse_utf8(line: bytes, name: str) -> None:
    """It would be garbled, perhaps far below the words that the note shows."""
    with suppress(UnicodeError):
        raise Refusal(f"{name} mixes encodings: “{line.decode().strip():.60}” is UTF-8.")
