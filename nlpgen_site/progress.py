"""How long work reports on itself, whether to a terminal or to a job's page."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, done: int, total: int | None = None, note: str = "") -> None:
        """Cheap enough to call for every row. `total` is None while it is unknown."""


def silent(done: int, total: int | None = None, note: str = "") -> None:
    """The progress of work that nobody is watching."""
