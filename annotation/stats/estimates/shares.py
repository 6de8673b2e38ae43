"""An answer's share of the corpus or of a group, and a scale's mean."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.correction import Correction, Estimate, too_few
from annotation.stats.estimates.labels import MISSING, Column, Labels
from annotation.stats.estimates.predicting import with_predictors
from annotation.stats.estimates.terms import terms_of
from annotation.stats.figure import Figure, critical_t, undefined, wilson
from annotation.stats.weights import corpus_share

MOST_FITTED = 12


def means(labels: Labels, outcome: NDArray, by: Column | None = None) -> list[tuple[Any, Estimate]]:
    """For each group, or for the whole corpus as the group None. A share is an indicator's mean."""
    correction = Correction(labels, outcome)
    groups = by.groups() if by else [(None, np.arange(len(labels.model)))]
    # With more answers, separate fits would give shares that do not add up to one.
    if (
        by
        and 1 < len(groups) <= MOST_FITTED
        and (len(labels.answers) == 2 or not correction.is_share)
    ):
        correction = with_predictors(correction, terms_of([replace(by, is_numeric=False)]))
    return [(group, _mean(correction, rows)) for group, rows in groups]


def _mean(correction: Correction, rows: NDArray) -> Estimate:
    labels, outcome = correction.labels, correction.outcome
    said = labels.model[rows]
    said = said[said != MISSING]
    model = float(outcome[said].mean()) if len(said) else None
    judged = rows[labels.people[rows] != MISSING]
    n, is_whole = len(judged), len(rows) == len(labels.model)
    if n == len(rows):
        value = float(correction.observed[rows].mean())
        return Estimate(model, exact := Figure(value, n, (value, value)), exact)
    if reason := too_few(n, "" if is_whole else " in this group") or labels.weights.why_undefined:
        return Estimate(model, undefined(reason, n), undefined(reason, n))
    people = _people_alone(correction, judged, len(rows))
    if is_whole and correction.is_share:
        share = corpus_share(labels.weights, correction.observed[judged], correction.said)
        return Estimate(model, people, share)
    value = float(correction.corrected[rows].mean())
    below, above = correction.reach(rows, np.full(len(rows), 1 / len(rows)))
    return Estimate(model, people, _within(correction, value, n, value - below, value + above))


def _people_alone(correction: Correction, judged: NDArray, size: int) -> Figure:
    weight, observed = correction.labels.plain_weight[judged], correction.observed[judged]
    value = float(np.average(observed, weights=weight))
    # Kish's effective size, with the finite-corpus correction.
    n = weight.sum() ** 2 / (weight**2).sum() / (1 - len(judged) / size)
    if correction.is_share:
        return Figure(value, len(judged), wilson(value, n))
    spread = np.cov(observed, aweights=weight)
    margin = critical_t(len(judged) - 1) * math.sqrt(spread / n)
    return _within(correction, value, len(judged), value - margin, value + margin)


def _within(correction: Correction, value: float, n: int, low: float, high: float) -> Figure:
    """A small group's estimate can fall outside what is possible."""
    outcome = correction.outcome
    least, most = (0, 1) if correction.is_share else (outcome.min(), outcome.max())
    shift = float(np.clip(value, least, most)) - value
    low, high = np.clip([low + shift, high + shift], least, most).tolist()
    return Figure(value + shift, n, (low, high))
