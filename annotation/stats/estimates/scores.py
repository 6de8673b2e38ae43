"""Precision, recall, F1 and the confusion matrix, for the corpus."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from annotation.stats.figure import SEED, TAILS, Figure, holding, undefined
from annotation.stats.weights import Weights

DRAWS = 1000
UNSEEN = "The model gave an answer that no judged item has, so its score is not known."


@dataclass(frozen=True)
class Scores:
    """The lists run over the answers."""

    precision: list[Figure]
    recall: list[Figure]
    f1: list[Figure]
    macro_f1: Figure
    confusion: list[list[Figure]]
    """Shares of the corpus, by the model's answer and then by people's."""
    commonest: int
    """The answer that people would give most often."""
    baseline_accuracy: Figure
    """Of always giving that answer."""
    baseline_macro_f1: Figure


def scores(
    weights: Weights, said: list[int], people: NDArray, count: int, with_intervals: bool = True
) -> Scores:
    """Answers are numbered below `count`. `said` has the model's in each of `weights.cells`, or
    -1 for none; `people` has one for each judged item."""
    counts = np.zeros((len(weights.cells), count))
    np.add.at(counts, (weights.of_items, people), 1)
    kept = [{other: float(other == answer) for other in range(count)} for answer in range(count)]
    shares = np.stack([weights.means(people == a, kept[a]) for a in range(count)], axis=1)
    # The last row is for sentences that the model left unanswered.
    matrices = np.zeros((1 + 2 * DRAWS * with_intervals, count + 1, count))
    np.add.at(matrices[0], said, shares * weights.size[:, None])
    chance = np.random.default_rng(SEED)
    for place, answer in enumerate(said if with_intervals else ()):
        matrices[1:, answer] += drawn_counts(weights, place, counts[place], chance)
    found = _scores(matrices / weights.total, len(people))
    if not (unseen := {a for a, n in zip(said, weights.judged, strict=True) if not n and a >= 0}):
        return found
    none = undefined(UNSEEN, len(people))
    for answer in unseen:
        found.precision[answer] = found.recall[answer] = found.f1[answer] = none
        found.confusion[answer] = [none] * count
    return replace(found, macro_f1=none)


def drawn_counts(
    weights: Weights,
    place: int,
    counts: NDArray,
    chance: np.random.Generator,
    prior: NDArray | None = None,
) -> NDArray:
    """How many of one cell's sentences may be of each kind, given its judged items' `counts`."""
    unknown, count = int(weights.unknown[place]), len(counts)
    rest = max(int(weights.size[place] - weights.judged[place]), 0)
    # A prior in each of many cells pulls F1 down, so the second half of the draws has none.
    n = max(weights.judged[place], 4)
    priors = (counts + (1 / count if prior is None else prior), counts * (n - 2) / n + 1e-3)
    drawn = np.concatenate([chance.dirichlet(prior, DRAWS) for prior in priors])
    anything = chance.dirichlet(np.full(count, 1 / count), 2 * DRAWS)
    known = counts + chance.multinomial(max(rest - unknown, 0), drawn)
    return known + chance.multinomial(min(rest, unknown), anything)


def figure_of(values: NDArray, n: int, reason: str = "", floor: float = 0) -> Figure:
    """The first value is the estimate, and the others are draws."""
    if np.isnan(value := float(values[0])):
        return undefined(reason, n)
    halves = [half[~np.isnan(half)] for half in np.split(values[1:], 2)]
    ends = [end for half in halves if len(half) for end in np.quantile(half, TAILS)]
    return Figure(value, n, holding(value, min(ends), max(ends), floor) if ends else None)


def _scores(matrices: NDArray, n: int) -> Scores:
    """The first matrix is the estimate, and the others are draws."""

    def figure(values: NDArray, reason: str = "") -> Figure:
        return figure_of(values, n, reason)

    square = matrices[:, :-1]
    right, said, true = np.diagonal(square, axis1=1, axis2=2), square.sum(2), matrices.sum(1)
    commonest = int(true[0].argmax())
    with np.errstate(invalid="ignore"):
        precision, recall, f1 = right / said, right / true, 2 * right / (said + true)
    # As in scikit-learn, an answer that nobody gave is no part of the mean.
    given = ~np.isnan(f1[0])
    top = true[:, commonest]
    return Scores(
        precision=[figure(values, "The model never gave this answer.") for values in precision.T],
        recall=[figure(values, "People gave no judged item this answer.") for values in recall.T],
        f1=[figure(values, "Neither the model nor people gave this answer.") for values in f1.T],
        macro_f1=figure(np.nan_to_num(f1[:, given]).mean(axis=1)),
        confusion=[[figure(values) for values in row] for row in square.transpose(1, 2, 0)],
        commonest=commonest,
        baseline_accuracy=figure(top),
        baseline_macro_f1=figure(2 * top / (1 + top) / given.sum()),
    )
