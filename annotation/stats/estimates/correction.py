"""Design-based supervised learning (Egami et al. 2023): every row gets its cell's mean outcome,
and a judged row adds its weighted residual. Whatever is linear in the result is unbiased."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.labels import MISSING, Labels
from annotation.stats.figure import Figure, Interval, Z, critical_t

FEWEST_JUDGED = 5
FEW_JUDGED = 30


@dataclass(frozen=True)
class Estimate:
    """One figure, three ways."""

    model: float | None
    people: Figure
    corrected: Figure
    model_interval: Interval | None = None
    """What the model's labels would give if taken as true. A share of this corpus has none."""


@dataclass(frozen=True)
class Correction:
    labels: Labels
    outcome: NDArray
    """What each answer counts as."""
    fitted: NDArray | None = None
    """Each row's prediction, where something better than its cell's mean is known."""

    @cached_property
    def observed(self) -> NDArray:
        """Meaningless where nobody judged."""
        return self.outcome[self.labels.people]

    @cached_property
    def predicted(self) -> NDArray:
        return self._cell_means[self.labels.cell] if self.fitted is None else self.fitted

    @property
    def said(self) -> dict[int, float]:
        return dict(enumerate(self.outcome.tolist()))

    @property
    def is_share(self) -> bool:
        return set(self.outcome.tolist()) <= {0, 1}

    @cached_property
    def residual(self) -> NDArray:
        return np.where(self.labels.people == MISSING, 0, self.observed - self.predicted)

    @cached_property
    def corrected(self) -> NDArray:
        return self.predicted + self.labels.weight * self.residual

    def reach(self, rows: NDArray, influence: NDArray, more: float = 0) -> tuple[float, float]:
        """How far the 95% interval of Σ influence × corrected goes below and above it.

        `more` is the squared margin from any other source.
        """
        labels, weights = self.labels, self.labels.weights
        cell, size = labels.cell[rows], len(weights.cells)
        errors = influence * self.residual[rows]
        sums, squares = np.bincount(cell, errors, size), np.bincount(cell, errors**2, size)
        n, excess = weights.judged, np.maximum(weights.weight - 1, 0)
        spread = (squares - sums**2 / np.maximum(n, 1)) * n / np.maximum(n - 1, 1)
        seen = weights.weight * excess @ spread
        # A rare covariate's few judged rows often all agree, and then `seen` is far too small.
        implied = (excess[cell] * self._variance[rows]) @ influence**2
        margin = max(Z * math.sqrt(max(seen, implied)), self._between_papers(rows, errors))
        margin = math.sqrt(margin**2 + more)
        unknown = labels.is_unknown[rows]
        gaps = np.subtract.outer(self._range, self.predicted[rows][unknown]) * influence[unknown]
        return margin - gaps.min(axis=0).sum(), margin + gaps.max(axis=0).sum()

    @property
    def _range(self) -> NDArray:
        return self._possible[[0, -1]]

    @property
    def _possible(self) -> NDArray:
        """A frame knows only the answers that occur. If that is one, there may well be another."""
        return np.unique(self.outcome if len(self.outcome) > 1 else [0, 1, *self.outcome])

    @cached_property
    def _cell_means(self) -> NDArray:
        return self.labels.weights.means(self.observed[self.labels.judged], self.said)

    @cached_property
    def _variance(self) -> NDArray:
        """Each row's, as its cell's padded answers imply."""
        weights, cell = self.labels.weights, self.labels.cell
        residual, padding = self.residual[self.labels.judged], 2 * weights.padding
        pseudo = self._possible - self._cell_means[:, None]
        first = (weights.sums(residual) + padding * pseudo.mean(1)) / (weights.judged + padding)
        second = weights.sums(residual**2) + padding * (pseudo**2).mean(1)
        variance = (second / (weights.judged + padding) - first**2)[cell]
        if self.fitted is None or not self.is_share:
            return variance
        shape = np.maximum(self.fitted * (1 - self.fitted), 0.01)
        return variance * shape / (np.bincount(cell, shape) / weights.size)[cell]

    def _between_papers(self, rows: NDArray, errors: NDArray) -> float:
        labels = self.labels
        if labels.papers is None or len(labels.judged) == len(labels.people):
            return 0.0
        weight = labels.weight[rows]
        papers = np.unique(labels.papers[rows][weight > 0], return_inverse=True)[1]
        if (count := papers.max(initial=0) + 1) < 2:
            return math.inf
        weight, errors = weight[weight > 0], errors[weight > 0]
        moves = np.bincount(papers, weight * errors) / (
            1 - np.bincount(papers, weight) / weight.sum()
        )
        left = 1 - len(labels.judged) / len(labels.people)
        return critical_t(count - 1) * math.sqrt(left * (moves**2).sum())


def too_few(judged: int, where: str = "", fewest: int = FEWEST_JUDGED) -> str:
    """Why there is no figure, or nothing."""
    if judged >= fewest:
        return ""
    count = {0: "No item has", 1: "Only 1 item has"}.get(judged, f"Only {judged} items have")
    return f"{count} an answer from people{where}; an estimate needs {fewest}."
