from collections.abc import Callable, Generator
from dataclasses import dataclass

from pipeline.readers.tables.cells import Record


@dataclass(frozen=True)
class Grid:
    """One way to see a file as rows of cells: under one delimiter, or one sheet of a workbook."""

    records: Callable[[], Generator[Record, None, None]]
    sheet: str = ""
    is_delimited: bool = False
