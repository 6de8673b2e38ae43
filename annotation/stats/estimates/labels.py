"""One question's answers over a whole corpus, and the columns that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.stats.weights import Cell, Weights
from nlpgen_site.errors import Refusal

MISSING = -1
YEAR_SECONDS = 365.2425 * 24 * 3600


@dataclass(frozen=True)
class Column:
    """A covariate. Each row holds its value's place in `levels`, or `MISSING`."""

    name: str
    levels: Sequence[Any]
    """In order."""
    codes: NDArray
    is_numeric: bool = False

    @property
    def is_dated(self) -> bool:
        return self.is_numeric and any(not isinstance(v, int | float) for v in self.levels[:1])

    @property
    def numbers(self) -> NDArray:
        """Dates count in years."""
        levels = map(_years, self.levels) if self.is_dated else self.levels
        return np.array([*levels, np.nan], float)[self.codes]

    def groups(self) -> list[tuple[Any, NDArray]]:
        """Each value that occurs, with its rows."""
        order = np.argsort(self.codes, kind="stable")
        ends = np.searchsorted(self.codes[order], np.arange(len(self.levels) + 1))
        spans = zip(self.levels, ends, ends[1:], strict=False)
        return [(level, order[start:end]) for level, start, end in spans if end > start]

    def take(self, rows: NDArray) -> "Column":
        return Column(self.name, self.levels, self.codes[rows], self.is_numeric)


@dataclass(frozen=True)
class Labels:
    """The arrays run over the corpus's rows."""

    answers: Sequence[Any]
    model: NDArray
    """A place in `answers`, or `MISSING`."""
    people: NDArray
    parts: NDArray | None = None
    """Whatever the draw depended on, besides the model's answer. None after a simple random one."""
    papers: NDArray | None = None
    """Each row's, where whole papers were drawn."""

    @cached_property
    def judged(self) -> NDArray:
        """The rows with an answer from people."""
        return np.flatnonzero(self.people != MISSING)

    @cached_property
    def weights(self) -> Weights:
        cells, of_rows = self.design_cells
        sizes = dict(zip(cells, np.bincount(of_rows).tolist(), strict=True))
        papers = () if self.papers is None else self.papers[self.judged].tolist()
        return Weights(sizes, [cells[place] for place in of_rows[self.judged].tolist()], papers)

    @cached_property
    def cell(self) -> NDArray:
        """Each row's place in `weights.cells`."""
        cells, of_rows = self.design_cells
        return np.array([self.weights.place[cell] for cell in cells], int)[of_rows]

    @cached_property
    def is_unknown(self) -> NDArray:
        """Rows of a thin cell, which may have any answer."""
        cells, of_rows = self.design_cells
        return np.array([cell in self.weights.thin for cell in cells], bool)[of_rows]

    @cached_property
    def weight(self) -> NDArray:
        """N/n for a judged row, and 0 for the rest."""
        return np.where(self.people == MISSING, 0, self.weights.weight[self.cell])

    @cached_property
    def plain_weight(self) -> NDArray:
        """What people's answers would weigh if the model's were not used."""
        return (self.people != MISSING).astype(float) if self.parts is None else self.weight

    def indicator(self, answer: Any) -> NDArray:
        """An outcome: what each of `answers` counts as."""
        return np.eye(len(self.answers))[place_of(self.answers, answer)]

    def scale(self) -> NDArray:
        """An outcome: the answers as numbers."""
        try:
            return np.array([float(answer) for answer in self.answers])
        except (TypeError, ValueError):
            raise Refusal("The labels are not all numbers, so name an answer.") from None

    @cached_property
    def design_cells(self) -> tuple[list[Cell], NDArray]:
        """Before thin ones are joined, with each row's place among them."""
        parts = np.zeros_like(self.model) if self.parts is None else self.parts
        width = len(self.answers) + 1
        keys, of_rows = np.unique(parts.astype(int) * width + self.model + 1, return_inverse=True)
        return [Cell(key % width - 1, key // width) for key in keys.tolist()], of_rows


def spelling(label: object) -> str:
    """The same for 1, 1.0, "1" and True, and for "Polite" and " polite"."""
    text = " ".join(str(label).casefold().split())
    text = {"true": "1", "false": "0"}.get(text, text)
    return text.removesuffix(".0") if text.removesuffix(".0").lstrip("-").isdigit() else text


def place_of(answers: Sequence[Any], answer: object) -> int:
    spellings = [spelling(known) for known in answers]
    if spelling(answer) not in spellings:
        raise Refusal(f"“{answer}” is not one of the answers: {', '.join(map(str, answers))}.")
    return spellings.index(spelling(answer))


def _years(date: object) -> float:
    moment = datetime.fromisoformat(str(date))
    return 1970 + moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / YEAR_SECONDS
