from collections.abc import Callable, Generator
from dataclasses import dataclass

from pipeline.readers.tables.cells import Record


@dataclass(frozen=True)
class Grid:
    """One way to see a file as rows of cells: under one delimiter, or one sheet of a workbook."""

    records: Callable[[bool], Generator[Record, None, None]]
    """Is told whether only the first rows are wanted."""
    sheet: str = ""
    is_delimited: bool = False
