"""Linear and logistic regression of people's answer, and the difference between two groups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.correction import (
    FEWEST_JUDGED,
    Correction,
    Estimate,
    too_few,
)
from annotation.stats.estimates.fitting import Fit, NoFit, diverged, fit
from annotation.stats.estimates.labels import MISSING, Column, Labels
from annotation.stats.estimates.predicting import with_predictors
from annotation.stats.estimates.terms import Terms, terms_of
from annotation.stats.figure import Figure, Z, critical_t, undefined
from annotation.stats.weights import FEWEST_ITEMS

WIDEST_LOG_ODDS = 10


@dataclass(frozen=True)
class Regression:
    terms: list[tuple[str, Estimate]]
    """The intercept is first."""
    rows: int
    """How many have every predictor."""
    clusters: int | None = None


def regression(
    labels: Labels,
    outcome: NDArray,
    predictors: Sequence[Column],
    is_logistic: bool,
    cluster: Column | None = None,
    fewest: int = FEWEST_ITEMS,
) -> Regression:
    """A term has no figure if one of the sides that it compares has under `fewest` judged items."""
    terms = terms_of(predictors)
    clusters = _clusters(cluster, terms.rows)
    said = labels.model[terms.rows]
    try:
        model: list[Any] = _plain(terms, outcome[said], said != MISSING, is_logistic, clusters)
    except NoFit:
        model = [(None, None)] * len(terms.names)
    is_judged = labels.people[terms.rows] != MISSING
    support = terms.support(is_judged)
    reasons = [too_few(n, where, fewest) if not is_judged.all() else "" for n, where in support]

    def figures(work: Any) -> list[Figure]:
        try:
            if reason := too_few(int(is_judged.sum())) or labels.weights.why_undefined:
                raise NoFit(reason)
            found = work(Correction(labels, outcome), terms, is_logistic, clusters)
        except NoFit as failure:
            return [undefined(str(failure), n) for n, _ in support]
        return [
            undefined(why, n) if (why := reason or _unbounded(ends)) else Figure(value, n, ends)
            for (value, ends), (n, _), reason in zip(found, support, reasons, strict=True)
        ]

    alone, corrected = figures(_people_alone), figures(_corrected)
    is_separated = is_logistic and all(figure.value is None for figure in alone)
    if is_separated and (term := _runaway(terms, corrected)):
        corrected = [undefined(str(diverged(term)), n) for n, _ in support]
    three = zip(terms.names, model, alone, corrected, strict=True)
    return Regression(
        [
            (name, Estimate(value, people, both, None if _unbounded(ends or (0, 0)) else ends))
            for name, (value, ends), people, both in three
        ],
        len(terms.rows),
        None if clusters is None else int(clusters.max()) + 1,
    )


def difference(
    labels: Labels, outcome: NDArray, by: Column, groups: Sequence[Any], cluster: Column | None
) -> Regression:
    """The first group's mean less the second's, as its only term."""
    first, second = (by.codes == by.levels.index(group) for group in groups)
    codes = np.select([first, second], [1, 0], MISSING)
    pair = Column(by.name, groups[::-1], codes)
    found = regression(labels, outcome, [pair], False, cluster, FEWEST_JUDGED)
    return replace(found, terms=[(f"{groups[0]} − {groups[1]}", found.terms[1][1])])


Found = list[tuple[float, tuple[float, float]]]


def _corrected(
    correction: Correction, terms: Terms, is_logistic: bool, clusters: NDArray | None
) -> Found:
    correction = with_predictors(correction, terms)
    rows = terms.rows
    fitted = fit(terms, correction.corrected[rows], is_logistic)
    errors = correction.corrected[rows] - fitted.means
    # Squaring a corrected value would count the sample's variance a second time.
    guessed = (correction.predicted[rows] - fitted.means) ** 2
    seen = (correction.observed[rows] - fitted.means) ** 2
    squares = guessed + correction.labels.weight[rows] * (seen - guessed)
    found = []
    for place, value in enumerate(fitted.coefficients.tolist()):
        influence = fitted.influence(place)
        own = max(influence**2 @ squares, influence**2 @ guessed * (squares != seen).any())
        more = Z**2 * own
        if clusters is not None:
            parts = influence * errors
            shared = (np.bincount(clusters, parts) ** 2).sum() - parts @ parts
            more = _clustered(own + max(shared, 0), clusters)
        below, above = correction.reach(rows, influence, more)
        found.append((value, (value - below, value + above)))
    return found


def _people_alone(
    correction: Correction, terms: Terms, is_logistic: bool, clusters: NDArray | None
) -> Found:
    weight = correction.labels.plain_weight[terms.rows]
    # A category that nobody judged has no figure, but need not cost the others theirs.
    is_zero = (terms.matrix[weight > 0] == terms.to_units[0]).all(axis=0)
    kept = [0, *(1 + np.flatnonzero(~is_zero[1:])).tolist()]
    observed = correction.observed[terms.rows]
    own = terms.only(kept) if 1 < len(kept) < len(terms.names) else terms
    found = dict(zip(own.names, _plain(own, observed, weight, is_logistic, clusters), strict=True))
    return [found.get(name, (math.nan, (math.nan, math.nan))) for name in terms.names]


def _runaway(terms: Terms, figures: Sequence[Figure]) -> str:
    """Where a predictor decides every judged answer, noise in the weights can still give the
    corrected equations a solution, with an interval that says nothing."""
    spans = np.ptp(terms.matrix, axis=0) / terms.to_units.diagonal()
    margins = [f.interval[1] - f.interval[0] if f.interval else 0 for f in figures] * spans / 2
    return terms.names[int(margins.argmax())] if margins.max() > WIDEST_LOG_ODDS else ""


def _plain(
    terms: Terms, outcome: NDArray, weight: NDArray, is_logistic: bool, clusters: NDArray | None
) -> Found:
    """The usual fit, of the rows that have a weight."""
    judged, weight = np.flatnonzero(weight), weight.astype(float)
    if not len(judged):
        raise NoFit
    observed, own = outcome[judged], terms if weight.all() else terms.take(judged)
    fitted: Fit = fit(own, observed, is_logistic, weight[judged])
    groups = np.arange(len(judged)) if clusters is None else _renumbered(clusters[judged])
    # HC3: a rare predictor's few rows pull the fit to themselves, which hides their errors.
    x, slope = fitted.terms.matrix, fitted.means * (1 - fitted.means) if is_logistic else 1
    leverage = ((x @ fitted.inverse) * x).sum(axis=1) * weight[judged] * slope
    errors = weight[judged] * (observed - fitted.means) / np.maximum(1 - leverage, 1e-9)
    found = []
    for place, value in enumerate(fitted.coefficients.tolist()):
        parts = fitted.influence(place) * errors
        # Where a group is one cluster, its errors add up to nothing.
        variance = max((np.bincount(groups, parts) ** 2).sum(), parts @ parts)
        margin = math.sqrt(_clustered(variance, groups))
        found.append((value, (value - margin, value + margin)))
    return found


def _clustered(variance: float, clusters: NDArray) -> float:
    """The squared margin, allowing for how few the clusters are."""
    count = int(clusters.max()) + 1
    return critical_t(count - 1) ** 2 * variance * count / (count - 1) if count > 1 else math.inf


def _clusters(cluster: Column | None, rows: NDArray) -> NDArray | None:
    """A row with none is a cluster of its own."""
    if cluster is None:
        return None
    codes = cluster.codes[rows]
    return _renumbered(np.where(codes == MISSING, -1 - np.arange(len(rows)), codes))


def _renumbered(codes: NDArray) -> NDArray:
    return np.unique(codes, return_inverse=True)[1]


def _unbounded(ends: tuple[float, float]) -> str:
    return "" if np.isfinite(ends).all() else "An interval needs two or more clusters."
