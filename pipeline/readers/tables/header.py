"""Finds the header: which delimiter or sheet, and which row under any title."""

from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import cleaned, column_key
from pipeline.readers.tables.grid import Grid

ROWS_SEARCHED = 30
LONGEST_HEADING = 200


@dataclass(frozen=True)
class Header:
    grid: Grid
    number: int
    cells: list[str]
    keys: list[str]


def find_header(
    grids: list[Grid], required: Collection[str], known: Collection[str], name: str
) -> Header:
    """The row that names most of the `known` column keys; failing that, the first widest row."""

    def fit(header: Header) -> tuple[int, int]:
        return len(set(header.keys).intersection(known)), sum(map(bool, header.keys))

    best = []
    for grid in grids:
        if rows := _first_rows(grid):
            header = max(rows, key=lambda row: fit(row)[0])
            best.append(header if fit(header)[0] else _first_full_row(rows))
    if not best:
        raise Refusal(f"{name} is empty.")
    sheets = [h.grid.sheet for h in best if h.grid.sheet and set(required) <= set(h.keys)]
    if required and len(sheets) > 1:
        raise Refusal(
            f"{name} has such a table on several sheets ({', '.join(sheets)}). "
            "Keep one, or save each as its own file."
        )
    return max(best, key=fit)


def _first_rows(grid: Grid) -> list[Header]:
    rows = []
    with closing(grid.records(True)) as records:
        filled = (record for record in records if any(map(str.strip, record[1])))
        # Under the wrong delimiter the quoting makes no sense, which only rules that one out.
        with suppress(*([Refusal] if grid.is_delimited else [])):
            for number, cells in islice(filled, ROWS_SEARCHED):
                headings = [cleaned(cell)[:LONGEST_HEADING] for cell in cells]
                rows.append(Header(grid, number, headings, list(map(column_key, headings))))
    return rows


def _first_full_row(rows: list[Header]) -> Header:
    """A title or note fills fewer cells than the rows of the table below it."""
    # pandas and R leave the heading of their row numbers empty.
    widths = [sum(map(bool, row.keys)) + (not row.keys[0] and all(row.keys[1:])) for row in rows]
    usual = sorted(widths)[len(widths) // 2]
    return next(row for row, width in zip(rows, widths, strict=True) if width >= min(usual, 3))
