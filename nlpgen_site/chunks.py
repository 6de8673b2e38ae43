from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunked(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """The default size suits an `IN (…)` on any database."""
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk
