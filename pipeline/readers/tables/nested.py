"""Records as rows. A nested key is a column of its own, such as data.text or result.0.value."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import Record, column_key
from pipeline.readers.tables.grid import Grid
from pipeline.readers.tables.values import cell_text

MOST_KEYS = 16_384
# Beyond these, a value is a list of tokens or the like, and stays in one cell as JSON.
MOST_INNER_KEYS, MOST_MEMBERS, DEEPEST = 200, 10, 10
Objects = Callable[[], Iterable[tuple[int, dict[str, Any]]]]
"""Each with its row's number."""
_Path = tuple[str | int, ...]


@dataclass
class _Shape:
    """What the records have under one key."""

    inner: dict[str | int, "_Shape"] = field(default_factory=dict)
    is_whole: bool = False

    def add(self, value: Any, depth: int) -> None:
        if self.is_whole or value in (None, "", [], {}):
            return
        members: Iterable[tuple[str | int, Any]] = ()
        if isinstance(value, dict):
            members = value.items()
        elif isinstance(value, list) and len(value) <= MOST_MEMBERS:
            members = enumerate(value) if all(isinstance(m, dict) for m in value) else ()
        self.is_whole = not members or depth > DEEPEST or len(self.inner) > MOST_INNER_KEYS
        for key, member in () if self.is_whole else members:
            self.inner.setdefault(key, _Shape()).add(member, depth + 1)

    def paths(self, path: _Path) -> Iterator[_Path]:
        if self.is_whole or not self.inner:
            yield path
        else:
            for key, shape in self.inner.items():
                yield from shape.paths((*path, key))


def objects_grid(objects: Objects, name: str, whole: Collection[str] = ()) -> Grid:
    """`whole` has the column keys whose values stay in one cell."""
    shapes: dict[str, _Shape] = {}
    for _, fields in objects():
        for key, value in fields.items():
            if key not in shapes:
                shapes[key] = _Shape(is_whole=column_key(key) in whole)
            shapes[key].add(value, 1)
        if len(shapes) > MOST_KEYS:
            break
    paths = [path for key, shape in shapes.items() for path in shape.paths((key,))]
    if len(paths) > MOST_KEYS:
        raise Refusal(f"{name} has more than {MOST_KEYS:,} columns.")

    def records(is_glance: bool) -> Generator[Record, None, None]:
        yield 0, [cell_text(".".join(map(str, path))) for path in paths]
        for number, fields in objects():
            yield number, [cell_text(_at(fields, path)) for path in paths]

    return Grid(records)


def _at(value: Any, path: _Path) -> Any:
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
