"""From the judged items of a sample back to the corpus that it was drawn from.

A cell is a set of sentences within which the draw was simple random. A judged item stands for
N/n sentences: its cell's size over the cell's judged items.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotation.stats.figure import TAILS, Figure, Z, critical_t, holding, undefined

FEWEST_ITEMS = 2
MOST_UNKNOWN = 0.5
FEW_EVENTS = 4
NO_CORPUS = "How often the model gave each answer in the corpus is not known."


class Cell(NamedTuple):
    answer: object
    """The model's."""
    part: object = ""
    """Whatever else the draw depended on."""


class Weights:
    """A thin cell has under two judged items. It joins the largest other cell of its answer, for
    the estimate; the interval allows its sentences to have any answer.

    The arrays run over the cells after joining, or over the judged items.
    """

    def __init__(
        self, sizes: Mapping[Cell, int], judged: Sequence[Cell], papers: Sequence[Hashable] = ()
    ) -> None:
        """`papers` has each judged item's, where whole papers were drawn."""
        counts = Counter(judged)
        # A study made elsewhere may hold sentences that the run left incomplete.
        whole = {cell: max(sizes.get(cell, 0), counts[cell]) for cell in (*sizes, *counts)}
        self.sizes = {cell: whole[cell] for cell in sorted(whole, key=repr) if whole[cell]}
        self.total = sum(self.sizes.values()) if any(sizes.values()) else 0
        self.thin = [c for c, size in self.sizes.items() if counts[c] < min(FEWEST_ITEMS, size)]
        hosts = {cell: self._host(cell, counts) for cell in self.sizes}
        self.cells = list(dict.fromkeys(hosts.values()))
        self.place = {cell: self.cells.index(host) for cell, host in hosts.items()}
        self.of_items = np.array([self.place[cell] for cell in judged], dtype=int)
        self.judged = self.sums(np.ones(len(judged)))
        self.size, self.unknown = self._add_up(list(self.sizes)), self._add_up(self.thin)
        self.papers = np.unique(papers, return_inverse=True)[1] if len(papers) else None  # type: ignore[call-overload]

    @property
    def weight(self) -> NDArray:
        """N/n, or 0 for a cell with no judged item."""
        return np.divide(self.size, self.judged, np.zeros(len(self.cells)), where=self.judged > 0)

    @property
    def unjudged(self) -> NDArray:
        """1 − n/N. What was judged is known, and needs no interval."""
        return 1 - self.judged / self.size

    @property
    def padding(self) -> float:
        """Two successes and two failures, shared among the cells. A whole one in each cell would
        pull a rare answer's interval off the truth."""
        return 2 / len(self.cells)

    @property
    def why_undefined(self) -> str:
        if not self.total:
            return NO_CORPUS
        if (share := self.unknown.sum() / self.total) < MOST_UNKNOWN:
            return ""
        return f"Too few items are decided to speak for {share:.0%} of the corpus."

    def sums(self, values: ArrayLike) -> NDArray:
        return np.bincount(self.of_items, np.asarray(values, float), len(self.cells))

    def means(self, values: ArrayLike, said: Mapping[Any, float] | None = None) -> NDArray:
        """A cell with no judged item keeps what the model `said` there, or else takes the mean."""
        sums, seen = self.sums(values), self.judged > 0
        overall = sums @ self.weight / max(self.size[seen].sum(), 1)
        guesses = np.array([(said or {}).get(cell.answer, overall) for cell in self.cells], float)
        return np.divide(sums, self.judged, guesses, where=seen)

    def margin_between_papers(self, errors: NDArray) -> float:
        """Where whole papers were drawn, from each judged item's part in an estimate's error."""
        if self.papers is None or not (left := 1 - self.judged.sum() / self.total):
            return 0.0
        if (count := self.papers.max() + 1) < 2:
            return math.inf
        # As if each paper were left out in turn, which a paper that weighs much moves far.
        share = np.bincount(self.papers, self.weight[self.of_items]) / self.total
        moves = np.bincount(self.papers, errors) / (1 - share)
        return critical_t(count - 1) * math.sqrt(left * (moves**2).sum())

    def _host(self, cell: Cell, counts: Counter[Cell]) -> Cell:
        if cell not in self.thin:
            return cell
        alike = [other for other in self.sizes if other.answer == cell.answer]
        return max(alike, key=lambda other: (counts[other] >= FEWEST_ITEMS, self.sizes[other]))

    def _add_up(self, cells: Sequence[Cell]) -> NDArray:
        places = np.array([self.place[cell] for cell in cells], dtype=int)
        return np.bincount(places, [self.sizes[cell] for cell in cells], len(self.cells))


def corpus_share(
    weights: Weights, outcomes: ArrayLike, said: Mapping[Any, float] | None = None
) -> Figure:
    """The share of the corpus with an outcome, given whether each judged item has it."""
    n = len(weights.of_items)
    if reason := weights.why_undefined:
        return undefined(reason, n)
    shares = weights.means(outcomes, said)
    part, unknown = weights.size / weights.total, weights.unknown / weights.total
    value = min(float(part @ shares), 1.0)
    below, above = _score_margins(part - unknown, shares, weights)
    errors = weights.weight[weights.of_items] * (np.array(outcomes) - shares[weights.of_items])
    ends = [value - below, value + above]
    variance = (errors / weights.total) ** 2 @ weights.unjudged[weights.of_items]
    ends += [_least_share(value, variance), 1 - _least_share(1 - value, variance)]
    ends += _on_log_odds(value, weights.margin_between_papers(errors / weights.total))
    low, high = min(ends) - unknown @ shares, max(ends) + unknown @ (1 - shares)
    return Figure(value, n, holding(value, low, high))


def _score_margins(parts: NDArray, shares: NDArray, weights: Weights) -> NDArray:
    """Wilson's interval for a weighted sum: as far down and up as the score test allows, at the
    likeliest shares that give each sum (Martín Andrés, Álvarez Hernández and Herranz Tejedor
    2011). A rare answer's padded interval covered 85%."""
    is_open = (parts > 0) & (weights.unjudged > 0)
    parts, shares, n = parts[is_open], shares[is_open], weights.judged[is_open]
    # One item in each further cell goes to finding its share.
    freedom = n - 1 + 1 / max(len(n), 1)
    spread = parts * weights.unjudged[is_open] / freedom
    # The rows are the two ends. Each bisects the logarithm of its Lagrange multiplier.
    seen, low, high = np.array([shares, 1 - shares]), np.zeros(2), np.full(2, 40.0)
    for _ in range(45):
        multiplier = np.exp(middle := (low + high) / 2)
        pull = multiplier[:, None] * spread
        root = np.sqrt((1 - pull) ** 2 + 4 * pull * (1 - seen))
        margins = (seen - 2 * seen / (1 + pull + root)) @ parts
        is_rejected = multiplier * margins > Z**2
        low, high = np.where(is_rejected, low, middle), np.where(is_rejected, middle, high)
    return margins


def _least_share(share: float, variance: float) -> float:
    """Where a share rests on three items or fewer, the score interval stops short of 0 too soon,
    and the one-sided Poisson bound takes over (Brown, Cai and DasGupta 2001)."""
    if not 0 < share**2 < FEW_EVENTS * variance:
        return share
    from scipy.special import gammaincinv

    events = share**2 / variance
    return share * float(gammaincinv(events, 2 * TAILS[0])) / events


def _on_log_odds(share: float, margin: float) -> list[float]:
    """A few papers often miss the rare bad one, so the interval must reach further inwards."""
    if margin == math.inf:
        return [0, 1]
    if not margin or not 0 < share < 1:
        return []
    odds, factor = share / (1 - share), math.exp(min(margin / (share * (1 - share)), 100))
    return [odds / (odds + factor), odds * factor / (odds * factor + 1)]
