"""Tables whose cells are values and not text: a program's rows, or a DataFrame's."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Sequence
from datetime import datetime
from typing import Any

from pipeline.readers.tables.cells import Record
from pipeline.readers.tables.grid import Grid

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def values_grid(headings: Sequence[object], rows: Callable[[], Iterable[Iterable[object]]]) -> Grid:
    """`rows` is called for each reading. They are numbered from 1."""

    def records(is_glance: bool) -> Generator[Record, None, None]:
        yield 0, list(map(cell_text, headings))
        for number, row in enumerate(rows(), 1):
            yield number, list(map(cell_text, row))

    return Grid(records)


def cell_text(value: Any) -> str:
    """None and NaN are empty, and a list is written as JSON."""
    if not isinstance(value, str):
        value = _written(value.tolist() if hasattr(value, "tolist") else value)
    return _NOT_TEXT.sub("\ufffd", value).replace("\r\n", "\n")


def _written(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # One missing value turns a column of whole numbers into floats.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
