"""What a run needs from whatever answers its modules."""

from dataclasses import dataclass

from pipeline.schemes.voting import Vote
from pipeline.text.passage import Passage

Labelled = dict[int, dict[str, Vote]]
"""Votes by sentence id, then by module."""


@dataclass(slots=True)
class Passages:
    passages: list[Passage]
    """The sentences to label."""
    papers: list[list[Passage]]
    """The whole of each paper that they are in, for an engine that looks at their neighbours."""


@dataclass(slots=True)
class Usage:
    calls: int = 0
    reused: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Labeller:
    """Labels one batch at a time. An engine that overlaps batches replaces more than `label`."""

    hold_up = ""
    """Why nothing is moving, if it is not."""

    def __init__(self) -> None:
        self._batches: list[Passages] = []

    def label(self, batch: Passages) -> Labelled:
        raise NotImplementedError

    @property
    def room(self) -> int:
        """How many more sentences it wants now. It may be given more."""
        return 0 if self._batches else 1

    def add(self, batch: Passages) -> None:
        self._batches.append(batch)

    def step(self) -> Labelled:
        """Works for a moment, and gives the sentences that it finished."""
        return self.label(self._batches.pop()) if self._batches else {}

    def take_usage(self) -> Usage:
        return Usage()

    def wind_down(self) -> bool:
        """Starts nothing new from now on. Says whether all that was under way has ended."""
        return True

    def close(self) -> None:
        """Drops whatever is still under way."""
