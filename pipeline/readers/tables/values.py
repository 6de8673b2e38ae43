"""A value of JSON or Parquet as a cell's text."""

import json
import re
from datetime import datetime
from typing import Any

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def cell_text(value: Any) -> str:
    """None and NaN are empty, and a list is written as JSON."""
    if not isinstance(value, str):
        value = _written(value)
    return _NOT_TEXT.sub("\ufffd", value).replace("\r\n", "\n")


def _written(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or str(value) in ("nan", "NaT"):
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # One missing value turns a column of whole numbers into floats.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
