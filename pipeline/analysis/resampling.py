"""Intervals from resampling papers, since the sentences of one paper are not independent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

DRAWS = 2_000
SEED = 42
FEWEST_PAPERS = 5
"""Resamples of fewer say nothing about other papers."""
_WEIGHTS_AT_ONCE = 250_000

Interval = tuple[float, float]
Statistic = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From weights (resamples × papers) and rows (papers × columns) to resamples × figures."""


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None
    interval: Interval | None = None
    count: int | None = None
    """For a share, its numerator."""
    n: int = 0


def estimated(statistic: Statistic, rows: np.ndarray) -> list[Estimate]:
    """Each figure of `statistic`, with its 95% interval where it has one."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = statistic(np.ones((1, len(rows))), rows)[0]
        draws = _draws(statistic, rows) if len(rows) >= FEWEST_PAPERS else None
    return [
        Estimate(
            float(value), None if draws is None else _interval(value, draws[:, place], len(rows))
        )
        if np.isfinite(value)
        else Estimate(None)
        for place, value in enumerate(values)
    ]


def shares(parts: np.ndarray, wholes: np.ndarray) -> list[Estimate]:
    """Each column of `parts` over the same column of `wholes`, both summed over the papers."""
    wholes, width = np.broadcast_to(wholes, parts.shape), parts.shape[1]

    def ratio(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        sums = weights @ rows
        return sums[:, :width] / sums[:, width:]

    found = estimated(ratio, np.hstack([parts, wholes])[wholes.any(axis=1)])
    papers = np.count_nonzero(wholes, axis=0)
    return [
        Estimate(e.value, e.interval if among >= FEWEST_PAPERS else None, int(count), int(n))
        for e, count, n, among in zip(found, parts.sum(0), wholes.sum(0), papers, strict=True)
    ]


def _draws(statistic: Statistic, rows: np.ndarray) -> np.ndarray:
    chance, papers = np.random.default_rng(SEED), len(rows)
    # A table of lone sentences has a great many papers, of only a few kinds.
    distinct, copies = np.unique(rows if papers > 10_000 else rows[:0], axis=0, return_counts=True)
    by_kind = 0 < len(distinct) < papers / 5
    at_once = max(1, _WEIGHTS_AT_ONCE // (len(distinct) if by_kind else papers))
    blocks = []
    for start in range(0, DRAWS, at_once):
        size = min(at_once, DRAWS - start)
        if by_kind:
            weights = chance.multinomial(papers, copies / papers, size)
        else:
            drawn = chance.integers(papers, size=(size, papers)) + papers * np.arange(size)[:, None]
            weights = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(size, papers)
        blocks.append(statistic(weights.astype(float), distinct if by_kind else rows))
    return np.vstack(blocks)


def _interval(value: float, draws: np.ndarray, papers: int) -> Interval | None:
    """None where it has no end, or no width: a label never seen is not thereby impossible."""
    defined = np.sort(draws[~np.isnan(draws)])
    if len(defined) < DRAWS / 2:
        return None
    tail = int(len(defined) * _tail(papers))
    low, high = defined[tail], defined[-1 - tail]
    if not np.isfinite(high) or high - low < 1e-12:
        return None
    return float(min(low, value)), float(max(high, value))


def _tail(papers: int) -> float:
    """2.5%, or less with few papers, whose resamples vary too little: the expanded percentile."""
    from scipy.special import ndtr, stdtrit

    return float(ndtr(stdtrit(papers - 1, 0.025) * np.sqrt(papers / (papers - 1))))
