"""JSON objects, one a line or in one list. Their keys stand for the header."""

import json
import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import LONGEST_CELL
from pipeline.readers.tables.grid import Grid
from pipeline.readers.tables.nested import objects_grid

_BLOCK = 1 << 20
_MARK = re.compile(r"\s*(\S?)\s*")
# Numbers stay as written, so that the id 2020.10 keeps its last digit.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_Objects = Iterator[tuple[int, dict[str, Any]]]


def is_json_lines(path: Path, encoding: str) -> bool:
    return _opens_with(r'\s*\{\s*["}]', path, encoding)


def is_json_list(path: Path, encoding: str) -> bool:
    return _opens_with(r'\s*\[\s*(\{\s*["}]|\]\s*$)', path, encoding)


def _opens_with(pattern: str, path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding) as file:
        return bool(re.match(pattern, file.read(4096)))


def json_lines_grid(path: Path, encoding: str, name: str, whole: Collection[str] = ()) -> Grid:
    return objects_grid(partial(_on_lines, path, encoding, name), name, whole)


def json_list_grid(path: Path, encoding: str, name: str, whole: Collection[str] = ()) -> Grid:
    return objects_grid(partial(_in_list, path, encoding, name), name, whole)


def _on_lines(path: Path, encoding: str, name: str) -> _Objects:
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


def _in_list(path: Path, encoding: str, name: str) -> _Objects:
    """A block at a time, as the file may not fit in memory."""
    with path.open(encoding=encoding) as file:
        text, place = file.read(_BLOCK), 0
        if re.fullmatch(r"\s*\[\s*\]\s*", text):
            return
        for number in count(1):
            while not (found := _member(text, place, "[" if number == 1 else ",")):
                if len(text) - place > LONGEST_CELL or not (more := file.read(_BLOCK)):
                    raise Refusal(
                        f"{name}, row {number}: the JSON list is cut short or damaged here, "
                        "or this member is not an object."
                    )
                text, place = text[place:] + more, 0
            fields, place, is_last = found
            yield number, fields
            if is_last:
                break
        if (text[place:] + file.read(_BLOCK)).strip() != "]":
            raise Refusal(f"{name} has more text after the end of its JSON list.")


def _member(text: str, place: int, opening: str) -> tuple[dict[str, Any], int, bool] | None:
    """The object after `place`, its end, and whether it is the last. None if not all is there."""
    before = _MARK.match(text, place)
    if not before or before[1] != opening:
        return None
    try:
        fields, end = _DECODER.raw_decode(text, before.end())
    except (ValueError, RecursionError):
        return None
    after = _MARK.match(text, end)
    if not after or not after[1] or not isinstance(fields, dict):
        return None
    return fields, end, after[1] == "]"
