"""Spearman's ρ between papers' label shares and another fact about them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.analysis.resampling import Estimate, estimated

SIGNIFICANT = 0.05


@dataclass(frozen=True, slots=True)
class Correlation:
    rho: Estimate
    p: float | None
    p_holm: float | None
    """Corrected for all the tests made on these papers."""

    @property
    def is_significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < SIGNIFICANT


def correlations(fact: np.ndarray, shares: np.ndarray) -> list[Correlation]:
    """One for each column of `shares`. Undefined with under three papers, or with no variation."""
    if len(fact) < 3:
        return [Correlation(Estimate(None), None, None)] * shares.shape[1]
    rhos = estimated(_spearman, np.column_stack([fact, shares]))
    raw = [None if rho.value is None else _p_value(rho.value, len(fact)) for rho in rhos]
    return [Correlation(*found) for found in zip(rhos, raw, holm(raw), strict=True)]


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's correction, which holds although a group's share depends on its labels'."""
    tests = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, place) in enumerate(tests):
        corrected[place] = highest = min(1.0, max(highest, p * (len(tests) - rank)))
    return corrected


def _spearman(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A paper drawn twice has weight two, so that no resample needs sorting."""
    weights = np.ascontiguousarray(weights.T)
    fact = _centred_ranks(weights, rows[:, 0])
    weighted = weights * fact
    spread = (weighted * fact).sum(0)
    rhos = []
    for column in rows.T[1:]:
        ranks = _centred_ranks(weights, column)
        rhos.append((weighted * ranks).sum(0) / np.sqrt(spread * (weights * ranks**2).sum(0)))
    return np.clip(np.array(rhos).T, -1, 1)


def _centred_ranks(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    _, tie, sizes = np.unique(values, return_inverse=True, return_counts=True)
    tied = np.add.reduceat(weights[np.argsort(values)], np.cumsum(sizes) - sizes)
    return (np.cumsum(tied, axis=0) - tied / 2 - weights.sum(0) / 2)[tie]


def _p_value(rho: float, papers: int) -> float:
    """Two-sided, by the t approximation, as `scipy.stats.spearmanr` gives it."""
    from scipy.special import stdtr

    if abs(rho) == 1:
        return 0.0
    return float(2 * stdtr(papers - 2, -abs(rho) * math.sqrt((papers - 2) / (1 - rho**2))))
