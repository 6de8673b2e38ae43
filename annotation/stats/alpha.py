"""Krippendorff's α, and a bootstrap over items for its interval."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

import krippendorff
import numpy as np
from numpy.typing import NDArray

from annotation.stats.figure import SEED, TAILS, Figure, Interval, holding, undefined

Unit = Mapping[str, Hashable]
"""One item's labels, by annotator. They are numbers at every level but the nominal."""
Level = Literal["nominal", "ordinal", "interval", "ratio"]
Pattern = tuple[int, ...]
"""One item's labels, as their places among the values, in order."""
Counts = Any
"""A row for each pattern and a column for each value: NumPy's array, or SciPy's sparse one."""

RESAMPLES = 2000
MOST_CELLS = 5_000_000
MOST_DENSE = 100
NO_PAIRS = "No item has two labels yet."
ONE_VALUE = "Every label is the same, so agreement cannot be told from chance."


def alpha(units: Iterable[Unit], level: Level = "nominal", interval: bool = False) -> Figure:
    pairable = Counter(tuple(unit.values()) for unit in units if len(unit) > 1)
    return _alpha(frozenset(pairable.items()), level, interval)


# On a live dashboard, most modules are as they were a moment ago.
@lru_cache(maxsize=256)
def _alpha(
    seen: frozenset[tuple[tuple[Hashable, ...], int]], level: Level, interval: bool
) -> Figure:
    pairable = Counter(dict(seen))
    n = pairable.total()
    if not n:
        return undefined(NO_PAIRS)
    found = {label for labels in pairable for label in labels}
    if len(found) < 2:
        return undefined(ONE_VALUE, n)
    domain: list = sorted(found, key=repr) if level == "nominal" else sorted(found)
    times = _patterns(pairable, domain)
    patterns = sorted(times)
    counts, weights = _counts(patterns, len(domain)), np.array([times[p] for p in patterns])
    values = np.arange(len(domain)) if level == "nominal" else np.array(domain, dtype=float)
    if n * len(domain) ** 2 <= MOST_CELLS and isinstance(counts, np.ndarray):
        value = krippendorff.alpha(
            value_counts=np.repeat(counts, weights, axis=0),
            value_domain=values,
            level_of_measurement=level,
        )
    else:
        # The package needs memory for items × values², which measurements would exhaust.
        value = weighted_alphas(counts, weights[None, :], values, level)[0]
    bounds = _bootstrap(float(value), patterns, weights, values, level) if interval else None
    return Figure(float(value), n, bounds)


def weighted_alphas(counts: Counts, weights: NDArray, values: NDArray, level: Level) -> NDArray:
    """α for each row of `weights`, which says how often each row of `counts` occurs.

    This is the package's α for thousands of resamples at once; calling it for each takes seconds.
    """
    counts, weights = counts.astype(float), weights.astype(float)
    sizes, totals = counts.sum(axis=1), weights @ counts
    total = totals.sum(axis=1)
    if level == "nominal":
        within = sizes**2 - (counts**2).sum(axis=1)
        between = total**2 - (totals**2).sum(axis=1)
    elif level == "ratio":
        within, between = _ratio_distances(counts, totals, values)
    else:
        # The distance is a squared difference, of mid-ranks for an ordinal scale, so its sum over
        # pairs follows from two moments. Centring keeps large values from cancelling.
        at = totals.cumsum(axis=1) - totals / 2 if level == "ordinal" else values[None, :]
        at = at - at[:, [len(values) // 2]]
        within = sizes * (at**2 @ counts.T) - (at @ counts.T) ** 2
        between = total * (totals * at**2).sum(axis=1) - (totals * at).sum(axis=1) ** 2
    observed = (weights * within / (sizes - 1)).sum(axis=1)
    # A resample with one value has no α, whatever rounding leaves of its sums.
    between = np.where((totals > 0).sum(axis=1) > 1, between, np.nan)
    return 1 - observed * (total - 1) / between


def _ratio_distances(counts: Counts, totals: NDArray, values: NDArray) -> tuple[NDArray, NDArray]:
    """Summed over each item's pairs, and over all pairs, for a few of the values at a time."""
    within, between = np.zeros(counts.shape[0]), np.zeros(len(totals))
    step = max(1, MOST_CELLS // max(counts.shape))
    for some in (slice(start, start + step) for start in range(0, len(values), step)):
        gaps, sums = values[:, None] - values[some], values[:, None] + values[some]
        distances = np.divide(gaps, sums, out=gaps, where=sums != 0) ** 2
        within += (counts[:, some] * (counts @ distances)).sum(axis=1)
        between += (totals[:, some] * (totals @ distances)).sum(axis=1)
    return within, between


def _patterns(pairable: Counter[tuple[Hashable, ...]], domain: list) -> Counter[Pattern]:
    place = {label: number for number, label in enumerate(domain)}
    patterns: Counter[Pattern] = Counter()
    for labels, times in pairable.items():
        patterns[tuple(sorted(place[label] for label in labels))] += times
    return patterns


def _counts(patterns: Sequence[Pattern], values: int) -> Counts:
    if len(patterns) * values <= MOST_CELLS and values <= MOST_DENSE:
        return np.array([np.bincount(pattern, minlength=values) for pattern in patterns])
    # A study's few answers never need it, and it is slow to import.
    from scipy.sparse import csc_array

    rows = np.repeat(np.arange(len(patterns)), [len(pattern) for pattern in patterns])
    places = (rows, np.concatenate(patterns))
    return csc_array((np.ones(len(rows)), places), (len(patterns), values))


def _bootstrap(
    value: float, patterns: Sequence[Pattern], weights: NDArray, values: NDArray, level: Level
) -> Interval | None:
    n = weights.sum()
    if n < 2:
        return None
    chance = np.random.default_rng(SEED)
    blocks = math.ceil(RESAMPLES * max(len(patterns), len(values)) / MOST_CELLS)
    # The lower end allows for one split item more: without it, few disagreements give too
    # narrow an interval, and none give [1, 1].
    counts = _counts(patterns, len(values))
    padded = _counts([*patterns, _split_item(weights @ counts, n)], len(values))
    lows, highs = [], []
    for _ in range(blocks):
        drawn = chance.multinomial(n, weights / n, -(-RESAMPLES // blocks))
        with_split = np.column_stack([drawn, chance.poisson(1, len(drawn))])
        lows.append(weighted_alphas(padded, with_split, values, level))
        highs.append(weighted_alphas(counts, drawn, values, level))
    return holding(value, _quantile(lows, TAILS[0]), _quantile(highs, TAILS[1]), floor=-1.0)


def _split_item(totals: NDArray, items: int) -> Pattern:
    """An item of the usual size on which one person gives the second commonest label."""
    commonest, second = np.argsort(-totals, kind="stable")[:2]
    return (*[commonest] * (round(totals.sum() / items) - 1), second)


def _quantile(blocks: list[NDArray], share: float) -> float:
    alphas = np.concatenate(blocks)
    return float(np.quantile(alphas[np.isfinite(alphas)], share))
