"""CSV and TSV."""

import csv
from collections.abc import Generator
from functools import partial
from itertools import islice
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import LONGEST_CELL, Record
from pipeline.readers.tables.grid import Grid

# The tab comes first, so that a table of one column keeps its commas.
DELIMITERS = "\t,;|"
ROWS_A_GLANCE = 100

csv.field_size_limit(LONGEST_CELL)


def delimited_grids(path: Path, encoding: str, name: str) -> list[Grid]:
    return [
        Grid(partial(_records, path, encoding, name, delimiter), is_delimited=True)
        for delimiter in DELIMITERS
    ]


def _records(
    path: Path, encoding: str, name: str, delimiter: str, is_glance: bool
) -> Generator[Record, None, None]:
    # Many programs write tab-separated text with no quoting, where a quotation mark is just text.
    is_raw = delimiter == "\t" and not _quotes_are_paired(path, encoding, is_glance)
    number = 0
    with path.open(encoding=encoding) as lines:
        rows = csv.reader(
            lines,
            delimiter=delimiter,
            quoting=csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for number, cells in enumerate(rows, 1):
                if delimiter == "\t" and not is_glance and _holds_rows(cells):
                    raise Refusal(
                        f"{name}, row {number}: a quotation mark would merge the next lines into "
                        "this row, though each looks like a row. Save the table as CSV or .xlsx."
                    )
                yield number, cells
        except csv.Error as error:
            cause = (
                f"a cell is longer than {LONGEST_CELL:,} characters, or its quotes never close"
                if "limit" in str(error)
                else "a quotation mark is not closed, or one inside a cell is not doubled"
            )
            raise Refusal(f"{name}, row {number + 1}: {cause}.") from None


def _holds_rows(cells: list[str]) -> bool:
    """Whether a quoted cell spans lines that each have as many tabs as a row has."""
    lines = "\t".join(cells).split("\n")
    tabs = len(cells) - 1
    return tabs > 0 and len(lines) > 1 and all(line.count("\t") == tabs for line in lines if line)


def _quotes_are_paired(path: Path, encoding: str, is_glance: bool) -> bool:
    with path.open(encoding=encoding) as lines:
        try:
            rows = csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True)
            for _ in islice(rows, ROWS_A_GLANCE if is_glance else None):
                pass
        except csv.Error:
            return False
    return True
