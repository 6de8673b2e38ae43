"""One JSON object a line. Its keys stand for the header."""

import json
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import Record
from pipeline.readers.tables.grid import Grid

MOST_KEYS = 16_384
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# Numbers stay as written, so that the id 2020.10 keeps its last digit.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)


def is_json_lines(path: Path, encoding: str) -> bool:
    return _opens_with(r'\s*\{\s*["}]', path, encoding)


def is_json_list(path: Path, encoding: str) -> bool:
    return _opens_with(r'\s*\[\s*\{\s*"', path, encoding)


def _opens_with(pattern: str, path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding) as file:
        return bool(re.match(pattern, file.read(4096)))


def json_lines_grid(path: Path, encoding: str, name: str) -> Grid:
    keys: dict[str, Any] = {}
    for _, fields in _objects(path, encoding, name):
        keys.update(fields)
        if len(keys) > MOST_KEYS:
            raise Refusal(f"{name} has more than {MOST_KEYS:,} columns.")
    header = list(keys)

    def records(is_glance: bool) -> Generator[Record, None, None]:
        yield 0, [_text(key) for key in header]
        for number, fields in _objects(path, encoding, name):
            yield number, [_text(fields.get(key)) for key in header]

    return Grid(records)


def _objects(path: Path, encoding: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    with path.open(encoding=encoding) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                fields = _DECODER.decode(line)
            except (ValueError, RecursionError):
                fields = None
            if not isinstance(fields, dict):
                raise Refusal(f"{name}, row {number}: each line must be one whole JSON object.")
            yield number, fields


def _text(value: Any) -> str:
    if value is None:
        return ""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    return _NOT_TEXT.sub("\ufffd", text).replace("\r\n", "\n")
