"""Krippendorff's α, and a bootstrap over items for its interval."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Literal

import krippendorff
import numpy as np
from numpy.typing import NDArray

from annotation.stats.figure import SEED, TAILS, Figure, Interval, holding, undefined

Unit = Mapping[str, Hashable]
"""One item's labels, by annotator. They are numbers at every level but the nominal."""
Level = Literal["nominal", "ordinal", "interval", "ratio"]

RESAMPLES = 2000
MOST_CELLS = 5_000_000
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
    counts, weights = _patterns(pairable, domain)
    values = np.arange(len(domain)) if level == "nominal" else np.array(domain, dtype=float)
    if n * len(domain) ** 2 <= MOST_CELLS:
        value = krippendorff.alpha(
            value_counts=np.repeat(counts, weights, axis=0),
            value_domain=values,
            level_of_measurement=level,
        )
    else:
        # The package needs memory for items × values², which measurements would exhaust.
        value = weighted_alphas(counts, weights[None, :], values, level)[0]
    bounds = _bootstrap(float(value), counts, weights, values, level) if interval else None
    return Figure(float(value), n, bounds)


def weighted_alphas(counts: NDArray, weights: NDArray, values: NDArray, level: Level) -> NDArray:
    """α for each row of `weights`, which says how often each row of `counts` occurs.

    This is the package's α for thousands of resamples at once; calling it for each takes seconds.
    """
    counts, weights = counts.astype(float), weights.astype(float)
    sizes, totals = counts.sum(axis=1), weights @ counts
    total = totals.sum(axis=1)
    if level == "ordinal":
        # The ordinal distance is the squared difference of mid-ranks, which vary by resample.
        ranks = totals.cumsum(axis=1) - totals / 2
        within = sizes * (ranks**2 @ counts.T) - (ranks @ counts.T) ** 2
        between = total * (totals * ranks**2).sum(axis=1) - (totals * ranks).sum(axis=1) ** 2
    else:
        distances = _distances(values, level)
        within = (counts @ distances * counts).sum(axis=1)
        between = (totals @ distances * totals).sum(axis=1)
    observed = (weights * within / (sizes - 1)).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        return 1 - observed * (total - 1) / between


def _patterns(pairable: Counter[tuple[Hashable, ...]], domain: list) -> tuple[NDArray, NDArray]:
    """The distinct ways in which an item's labels fall on the values, and how often each occurs."""
    place = {label: number for number, label in enumerate(domain)}
    patterns: Counter[tuple[int, ...]] = Counter()
    for labels, times in pairable.items():
        patterns[tuple(sorted(place[label] for label in labels))] += times
    ordered = sorted(patterns)
    counts = np.array([np.bincount(pattern, minlength=len(domain)) for pattern in ordered])
    return counts, np.array([patterns[pattern] for pattern in ordered])


def _distances(values: NDArray, level: Level) -> NDArray:
    gaps = values[:, None] - values[None, :]
    if level == "nominal":
        return (gaps != 0).astype(float)
    if level == "ratio":
        sums = values[:, None] + values[None, :]
        gaps = np.divide(gaps, sums, out=np.zeros_like(gaps), where=sums != 0)
    return gaps**2


def _bootstrap(
    value: float, counts: NDArray, weights: NDArray, values: NDArray, level: Level
) -> Interval | None:
    n = weights.sum()
    if n < 2:
        return None
    chance = np.random.default_rng(SEED)
    blocks = math.ceil(RESAMPLES * max(counts.shape) / MOST_CELLS)
    # The lower end allows for one split item more: without it, few disagreements give too
    # narrow an interval, and none give [1, 1].
    padded = np.vstack([counts, _split_item(counts, weights)])
    lows, highs = [], []
    for _ in range(blocks):
        drawn = chance.multinomial(n, weights / n, -(-RESAMPLES // blocks))
        with_split = np.column_stack([drawn, chance.poisson(1, len(drawn))])
        lows.append(weighted_alphas(padded, with_split, values, level))
        highs.append(weighted_alphas(counts, drawn, values, level))
    return holding(value, _quantile(lows, TAILS[0]), _quantile(highs, TAILS[1]), floor=-1.0)


def _split_item(counts: NDArray, weights: NDArray) -> NDArray:
    """An item of the usual size on which one person gives the second commonest label."""
    totals = weights @ counts
    commonest, second = np.argsort(-totals, kind="stable")[:2]
    item = np.zeros_like(totals)
    item[commonest], item[second] = round(totals.sum() / weights.sum()) - 1, 1
    return item


def _quantile(blocks: list[NDArray], share: float) -> float:
    alphas = np.concatenate(blocks)
    return float(np.quantile(alphas[np.isfinite(alphas)], share))
