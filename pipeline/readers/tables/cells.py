"""How a cell's text and a column's name are read, whatever the file's format."""

import re
from collections.abc import Collection, Iterable
from unicodedata import normalize

Record = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

LONGEST_CELL = 20_000_000

# Apostrophes count too, so that a text which really starts with one survives the round trip.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[-+]\d+(\.\d+)?([eE][-+]?\d+)?")
_WHOLE = re.compile(r"\+?(\d{1,18})(?:[.,]0{1,2}|[.,]0{4,})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3}){0,4}")
_DECIMAL = re.compile(r"[-+]?\d*([.,])\d+(?:[eE][-+]?\d+)?")
_DECIMAL_OR_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and guarded(cell[1:]) == cell else cell


def cleaned(cell: str) -> str:
    cell = cell.strip()
    return cell[1:].strip() if cell[:1] == "'" and _FORMULA.match(cell) else cell


def column_key(heading: str) -> str:
    """The same for "Final label", "final_label" and " FINAL-LABEL "."""
    return re.sub(r"[\W_]+", "", normalize("NFC", heading.casefold()))


def whole_number(text: str) -> int:
    """A count or an index as spreadsheets write them. The ValueError says what else it is."""
    if plain := _WHOLE.fullmatch(text):
        return int(plain[1])
    if grouped := _GROUPED.fullmatch(text):
        separator = grouped[1]
        if text.count(separator) == 1 and (separator == "." or text.endswith(",000")):
            raise ValueError("could be a decimal or be in thousands; write it with digits only")
        return int(text.replace(separator, ""))
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+?\d+", text):
        raise ValueError("has an exponent, so it may have been rounded; write it with digits only")
    raise ValueError("is not a whole number of 0 or more")


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The point, the comma or both, as the cells that can be read only one way use them."""
    plain = (text for text in texts if not _DECIMAL_OR_THOUSANDS.fullmatch(text))
    return {found[1] for text in plain if (found := _DECIMAL.fullmatch(text))}


def decimal_number(text: str, marks: Collection[str]) -> float | None:
    """None for what is no number. 1,234 is a ValueError unless its table's `marks` settle it."""
    if (found := _DECIMAL_OR_THOUSANDS.fullmatch(text)) and {found[1]} != set(marks or "."):
        raise ValueError(
            "could be a decimal or be in thousands; write decimals with a point, and thousands "
            "with digits only"
        )
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if abs(number) < 1e100 else None


def shortened(text: str) -> str:
    """A value as a message quotes it."""
    line = " ".join(text[:200].split())
    return f"“{line[:80]}…”" if len(line) > 80 else f"“{line}”"
