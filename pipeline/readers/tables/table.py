from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from nlpgen_site.encodings import encoding_of
from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import cleaned, column_key, shortened, whole_number
from pipeline.readers.tables.delimited import delimited_grids
from pipeline.readers.tables.grid import Grid
from pipeline.readers.tables.header import Header, find_header
from pipeline.readers.tables.json_lines import (
    is_json_lines,
    is_json_list,
    json_lines_grid,
    json_list_grid,
)

LARGEST_INTEGER = 2**31 - 1
ColumnMapping = Mapping[str, str]
"""For each of our columns that the file calls something else, its heading there."""


class MissingColumns(Refusal):
    """The file is a table, but the columns needed are not among its headings."""

    def __init__(self, name: str, missing: Sequence[str], found: Sequence[str]) -> None:
        listed = ", ".join(map(shortened, found[:20])) + (", …" if len(found) > 20 else "")
        super().__init__(f"{name} has no column for {', '.join(missing)}. Its columns: {listed}.")


class Row:
    __slots__ = ("_cells", "number", "table")

    def __init__(self, table: "Table", number: int, cells: list[str]) -> None:
        self.table = table
        self.number = number
        self._cells = cells

    def __getitem__(self, column: str) -> str:
        """The cell's text, trimmed, or "" if the table has no such column."""
        place = self.table.places.get(column)
        return "" if place is None else cleaned(self._cells[place])

    def indented(self, column: str) -> str:
        """As `row[column]`, but the first of several lines keeps its indentation."""
        text = self[column]
        if "\n" not in text:
            return text
        cell = self._cells[self.table.places[column]]
        return cell[: len(cell) - len(cell.lstrip())].rpartition("\n")[2] + text

    def filled(self, column: str) -> str:
        if text := self[column]:
            return text
        raise self.refuse(f"{column} is empty.")

    def integer(self, column: str, largest: int = LARGEST_INTEGER) -> int:
        """A whole number from 0, which may be written 3.0."""
        text = self.filled(column)
        try:
            number = whole_number(text)
        except ValueError as error:
            raise self.refuse(f"{column} {shortened(text)} {error}.") from None
        if number > largest:
            raise self.refuse(f"{column} {shortened(text)} is larger than {largest:,}.")
        return number

    def refuse(self, message: str) -> Refusal:
        return Refusal(f"{self.table.name}, row {self.number}: {message}")


class Table:
    """Holds no rows: each iteration streams the file again."""

    def __init__(self, name: str, header: Header, keys: dict[str, str]) -> None:
        self.name = name
        self.places = _places(header, keys, name)
        self.spare = [column for column in self.places if column not in keys]
        """The headings that nobody asked for."""
        self.notes: list[str] = []
        """What was assumed about its layout."""
        self._header = header

    @property
    def columns(self) -> list[str]:
        """Those asked for, under our names for them, and any others under their own headings."""
        return list(self.places)

    def refuse_repeated_headings(self) -> None:
        """For an import that keeps every column."""
        for heading, count in Counter(filter(None, self._header.cells)).items():
            if count > 1:
                raise Refusal(
                    f"{self.name}: {count} columns are called “{heading}”. Rename all but one."
                )

    def __iter__(self) -> Iterator[Row]:
        header = self._header
        width = len(header.cells)
        with closing(header.grid.records(False)) as records:
            for number, cells in records:
                if number <= header.number or not any(map(str.strip, cells)):
                    continue
                row = Row(self, number, cells)
                if len(cells) < width:
                    cells += [""] * (width - len(cells))
                elif header.grid.is_delimited and (extra := "".join(cells[width:]).strip()):
                    raise row.refuse(
                        f"{shortened(extra)} lies beyond the last column. "
                        "A cell that holds the delimiter must be in double quotes."
                    )
                # Files joined end to end repeat their header.
                if width == 1 or cells != header.cells:
                    yield row


def open_table(
    path: Path | str,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    mapping: ColumnMapping | None = None,
    name: str | None = None,
) -> Table:
    """Its format is told by its content. `name` is its name in messages."""
    path, mapping = Path(path), mapping or {}
    name = name or path.name
    keys = {column: column_key(mapping.get(column, column)) for column in (*required, *optional)}
    if unknown := [column for column in mapping if column not in keys]:
        raise Refusal(f"This import has no column “{unknown[0]}”. It reads: {', '.join(keys)}.")
    grids = grids_of(path, name, set(keys.values()))
    header = find_header(grids, [keys[c] for c in required], keys.values(), name)
    table = Table(name, header, keys)
    wanted = dict.fromkeys([*required, *filter(mapping.get, mapping)])
    if missing := [column for column in wanted if column not in table.places]:
        named = [f"{c} (“{mapping[c]}”)" if mapping.get(c) else c for c in missing]
        raise MissingColumns(name, named, [cell for cell in header.cells if cell])
    return table


def _places(header: Header, keys: dict[str, str], name: str) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (heading, key) in enumerate(zip(header.cells, header.keys, strict=True)):
        ours = [column for column, wanted in keys.items() if key and wanted == key]
        if len(ours) > 1 and heading in ours:  # Both “text” and “Text” are asked for.
            ours = [heading] if all(column in header.cells for column in ours) else ours
        if any(column in places for column in ours):
            raise Refusal(f"{name}, row {header.number}: two columns are called “{heading}”.")
        places.update(dict.fromkeys(ours, place))
        if heading and not ours and heading not in keys:
            places.setdefault(heading, place)
    return places


def grids_of(path: Path, name: str, wanted: Collection[str]) -> list[Grid]:
    """A nested value whose key is `wanted` stays in one cell."""
    if not path.is_file():
        raise Refusal(f"{path} is a folder, not a table." if path.is_dir() else f"No file {path}.")
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"PK\x03\x04":
        from pipeline.readers.tables.workbook import workbook_grids

        return workbook_grids(path, name)
    if start == b"PAR1":
        from pipeline.readers.tables.parquet import parquet_grid

        return [parquet_grid(path, name, wanted)]
    if start == b"\xd0\xcf\x11\xe0":
        raise Refusal(f"{name} is an old .xls file or has a password. Save it as .xlsx or CSV.")
    encoding = encoding_of(path.open("rb"), name)
    with path.open(encoding=encoding, newline="") as text:
        if any("\0" in block for block in iter(lambda: text.read(1 << 20), "")):
            raise Refusal(f"{name} holds a NUL character. Save it as CSV in UTF-8, or as .xlsx.")
    if is_json_lines(path, encoding):
        return [json_lines_grid(path, encoding, name, wanted)]
    if is_json_list(path, encoding):
        return [json_list_grid(path, encoding, name, wanted)]
    return delimited_grids(path, encoding, name)
