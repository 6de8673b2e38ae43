"""Scores of runs that the sample was not drawn by, and the difference between two."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.scores import DRAWS, drawn_counts, figure_of
from annotation.stats.figure import SEED, Figure
from annotation.stats.weights import Weights

MOST_KINDS = 400
NOBODY = "Neither the run nor people gave this answer."


@dataclass(frozen=True)
class Measures:
    accuracy: Figure
    macro_f1: Figure
    f1: list[Figure]
    """For each answer."""


def measures(weights: Weights, people: NDArray, said: NDArray, count: int) -> Measures:
    """The arrays hold each judged item's answer, numbered below `count`."""
    kinds, totals = _simulated(weights, np.column_stack([people, said]), count)
    return _figures(_values(kinds[:, 0], kinds[:, 1], totals, count), len(people), floor=0)


def change(
    weights: Weights, people: NDArray, said: NDArray, before: NDArray, count: int
) -> Measures:
    """From `before` to `said`. One draw serves both runs, which makes the interval a paired one."""
    kinds, totals = _simulated(weights, np.column_stack([people, said, before]), count)
    after, first = (_values(kinds[:, 0], kinds[:, run], totals, count) for run in (1, 2))
    return _figures(after - first, len(people), floor=-1)


def _simulated(weights: Weights, seen: NDArray, count: int) -> tuple[NDArray, NDArray]:
    """The combinations of answers, and how many sentences have each: as estimated, then drawn."""
    width = seen.shape[1]
    steps = range(count) if count**width <= MOST_KINDS else range(2)
    possible = [
        (true, *((true + step) % count for step in wrong))
        for true in range(count)
        for wrong in product(steps, repeat=width - 1)
    ]
    kinds, codes = np.unique(np.vstack([seen, possible]), axis=0, return_inverse=True)
    counts = np.zeros((len(weights.cells), len(kinds)))
    np.add.at(counts, (weights.of_items, codes[: len(seen)]), 1)
    totals, chance = np.zeros((1 + 2 * DRAWS, len(kinds))), np.random.default_rng(SEED)
    totals[0] = weights.weight @ counts
    # Shared evenly among the many ways of being wrong, a prior would never have a run right on a
    # rare answer. So each true answer, with each pattern of right and wrong, gets the same.
    patterns = np.column_stack([kinds[:, 0], kinds[:, 1:] == kinds[:, :1]])
    _, pattern, alike = np.unique(patterns, axis=0, return_inverse=True, return_counts=True)
    prior = 1 / (2 * count * alike[pattern])
    for place, own in enumerate(counts):
        totals[1:] += drawn_counts(weights, place, own, chance, prior)
    return kinds, totals


def _values(people: NDArray, said: NDArray, totals: NDArray, count: int) -> NDArray:
    """Columns of accuracy, macro F1 and each answer's F1."""
    true, given = np.eye(count)[people], np.eye(count)[said]
    right = totals @ (true * given)
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / (totals @ (true + given))
    macro = np.nan_to_num(f1[:, ~np.isnan(f1[0])]).mean(axis=1)
    return np.column_stack([right.sum(axis=1) / totals.sum(axis=1), macro, f1])


def _figures(values: NDArray, n: int, floor: float) -> Measures:
    accuracy, macro, *each = (figure_of(column, n, NOBODY, floor) for column in values.T)
    return Measures(accuracy, macro, each)
