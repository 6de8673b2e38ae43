"""How narrow an interval is now, and how many more items a narrower one should need."""

from bisect import bisect_left
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from annotation.stats.conclusions.sample import Sample
from annotation.stats.estimates import planning
from annotation.stats.estimates.shares import means


class Outlook:
    """A margin is half of the widest interval among the answers' shares."""

    def __init__(self, sample: Sample, is_free: NDArray, by_cell: bool) -> None:
        """`is_free` marks the rows that may still be drawn. Unless `by_cell`, that is at random."""
        self.sample, self.by_cell, labels = sample, by_cell, sample.labels
        self.cells, self.cell_of = labels.design_cells
        size = len(self.cells)
        self.sizes = np.bincount(self.cell_of, minlength=size)
        self.free = np.bincount(self.cell_of[is_free], minlength=size)
        self._waiting = np.bincount(self.cell_of[sample.waiting], minlength=size)
        self._counts = np.zeros((size, len(labels.answers)))
        np.add.at(self._counts, (self.cell_of[labels.judged], labels.people[labels.judged]), 1)
        self._judged = self._counts.sum(axis=1)
        self._decides = (len(labels.judged) + 1) / (len(labels.judged) + len(sample.undecided) + 1)
        variances = planning.expected_variances(self._counts)
        self._order = planning.order(self.sizes, self._judged + self._waiting, variances, self.free)
        self._next: list[int] = []

    @cached_property
    def now(self) -> float | None:
        labels = self.sample.labels
        found = [means(labels, labels.indicator(a))[0][1].corrected for a in labels.answers]
        widths = [figure.interval[1] - figure.interval[0] for figure in found if figure.interval]
        return max(widths) / 2 if widths else None

    @property
    def suggested_points(self) -> float:
        """A round margin that takes about twice the items."""
        points = 70 * min(self.margin_with(0), 0.1)
        return max(round(2 * points) / 2 if points > 2 else round(points, 1), 0.1)

    def added(self, items: int) -> NDArray:
        """To each cell; at random, the number to expect."""
        items = min(items, int(self.free.sum()))
        if not self.by_cell:
            return self.free * items / max(self.free.sum(), 1)
        self._next += islice(self._order, max(0, items - len(self._next)))
        return np.bincount(np.array(self._next[:items], int), minlength=len(self.sizes))

    def margin_with(self, items: int) -> float:
        """Once they, and those that are waiting, have been judged."""
        judged = self._judged + (self._waiting + self.added(items)) * self._decides
        return float(self._planned(judged) * self._factor)

    def items_for(self, margin: float) -> int:
        """All that are left, if those cannot reach it."""
        # A random wave misses its aim by a little, which must not ask for another.
        if self.sample.waiting and not self.by_cell and self.margin_with(0) <= 1.03 * margin:
            return 0
        left, most = int(self.free.sum()), 1
        while most < left and self.margin_with(most) > margin:
            most *= 2
        return bisect_left(
            range(min(most, left)), True, key=lambda n: self.margin_with(n) <= margin
        )

    def _planned(self, judged: NDArray) -> float:
        unknown = self.sizes[judged < np.minimum(self.sizes, 2)].sum() / self.sizes.sum()
        shares = planning.padded_shares(self._counts)
        return planning.margin(self.sizes, judged, shares) + unknown / 2

    @cached_property
    def _factor(self) -> float:
        """Carries over what the plan's formula lacks, such as the likeness within a paper."""
        planned = self._planned(self._judged)
        if not self.now or not planned:
            return 1.0
        is_rough = self.sample.labels.weights.thin and self.sample.labels.papers is None
        return 1.0 if is_rough else self.now / planned
