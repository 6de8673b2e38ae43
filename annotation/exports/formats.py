"""Tables as Parquet and as one workbook, a few rows at a time. Slow to import."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from pyarrow.parquet import ParquetWriter

from annotation.exports.sheets import Row, Sheet
from pipeline.tables import text_cell

CHARACTERS_A_GROUP = 8_000_000
ROWS_A_GROUP = 20_000
ROWS_A_WORKSHEET = 1_048_575
PARQUET_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def write_parquet(path: Path, sheet: Sheet) -> None:
    schema = pa.schema([(name, PARQUET_TYPES[kind]) for name, kind in sheet.columns.items()])
    path.parent.mkdir(exist_ok=True)
    with ParquetWriter(path, schema, compression="zstd") as writer:
        for group in _groups(sheet.rows()):
            writer.write_batch(pa.record_batch(list(zip(*group, strict=True)), schema=schema))


def write_workbook(path: Path, about: Sequence[str], sheets: Iterable[Sheet]) -> None:
    workbook = Workbook(write_only=True)
    first = workbook.create_sheet("About")
    first.column_dimensions["A"].width = 110
    for paragraph in about:
        cell = text_cell(first, paragraph)
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        first.append([cell])
    for sheet in sheets:
        rows = iter(sheet.rows())
        for part, start in enumerate(range(0, sheet.size or 1, ROWS_A_WORKSHEET), 1):
            page = workbook.create_sheet(sheet.name.capitalize() + (f" {part}" if start else ""))
            _head(page, sheet, min(ROWS_A_WORKSHEET, sheet.size - start))
            for row in islice(rows, ROWS_A_WORKSHEET):
                page.append([_cell(page, value) for value in row])
    workbook.save(path)


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    characters = 0
    for row in rows:
        group.append(row)
        characters += sum(len(cell) for cell in row if isinstance(cell, str))
        if len(group) == ROWS_A_GROUP or characters > CHARACTERS_A_GROUP:
            yield group
            group, characters = [], 0
    if group:
        yield group


def _head(page: Any, sheet: Sheet, size: int) -> None:
    headings = [text_cell(page, name) for name in sheet.columns]
    for number, (name, heading) in enumerate(zip(sheet.columns, headings, strict=True), 1):
        is_prose = name.startswith("shown_") or name.endswith(("text", "reasoning", "comment"))
        width = 70 if is_prose else 22 if name in ("module", "paper") else max(12, len(name) + 4)
        page.column_dimensions[get_column_letter(number)].width = width
        heading.font = Font(bold=True)
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(len(headings))}{size + 1}"
    page.append(headings)


def _cell(page: Any, value: object) -> object:
    # A cell object is several times slower than a plain value, and most texts need none.
    if isinstance(value, str) and not (value[:1].isalnum() and value.isprintable()):
        return text_cell(page, value)
    return value
