import codecs
from pathlib import Path

from nlpgen_site.errors import Refusal

_SAVE_AGAIN = "Save it as CSV in UTF-8, or as .xlsx."


def encoding_of(path: Path, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252. The whole file is checked, so reading it cannot then fail."""
    with path.open("rb") as file:
        start = file.read(2)
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        candidates = ["utf-16"]
    elif b"\0" in start:
        candidates = ["utf-16-be" if start[0] == 0 else "utf-16-le"]
    else:
        candidates = ["utf-8-sig", "cp1252"]
    for encoding in candidates:
        if _is_text_in(path, encoding):
            if encoding == "cp1252":
                _refuse_mixture(path, name)
            return encoding
    raise Refusal(
        f"{name} is not text in UTF-8, UTF-16 or Windows-1252, or it holds a NUL character. "
        + _SAVE_AGAIN
    )


def _is_text_in(path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding, newline="") as file:
        try:
            return not any("\0" in block for block in iter(lambda: file.read(1 << 20), ""))
        except UnicodeError:
            return False


def _refuse_mixture(path: Path, name: str) -> None:
    """Read as Windows-1252, the lines that are UTF-8 would be garbled without a word."""
    first: dict[bool, int] = {}
    with path.open(encoding="utf-8", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if not line.isascii():
                first.setdefault("\ufffd" not in line, number)
            if len(first) == 2:
                raise Refusal(
                    f"{name} mixes encodings: line {first[True]} is UTF-8 and line {first[False]} "
                    f"is not. {_SAVE_AGAIN}"
                )
