"""Solves a regression's equations. Libraries refuse a logistic outcome outside 0 to 1, where
corrected values often are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.terms import Terms

MOST_STEPS = 40
SETTLED = 1e-9
SINGULAR = 1e-11


class NoFit(Exception):
    """The equations have no solution."""


@dataclass(frozen=True)
class Fit:
    terms: Terms
    coefficients: NDArray
    means: NDArray
    inverse: NDArray
    """Of the equations' derivative."""

    def influence(self, term: int) -> NDArray:
        """How far the coefficient moves with each row's outcome."""
        return self.terms.matrix @ (self.inverse @ self.terms.to_units[term])


def fit(terms: Terms, outcome: NDArray, is_logistic: bool, weight: NDArray | None = None) -> Fit:
    """By Newton's method, which one step completes for a linear fit."""
    x, weight = terms.matrix, np.ones(len(outcome)) if weight is None else weight
    slopes = step = np.zeros(x.shape[1])
    for _ in range(MOST_STEPS):
        linear = x @ slopes
        means = logistic(linear) if is_logistic else linear
        derivative = (x.T * (weight * means * (1 - means) if is_logistic else weight)) @ x
        sizes, directions = np.linalg.eigh(derivative)
        if sizes[0] <= SINGULAR * weight.sum():
            step = step if step.any() else directions[:, 0]
            break
        inverse = np.linalg.inv(derivative)
        step = inverse @ (x.T @ (weight * (outcome - means)))
        if np.abs(step).max() < SETTLED * max(1, np.abs(slopes).max()):
            return Fit(terms, terms.to_units @ (slopes + step), means, inverse)
        # A full step can overshoot where a predictor is rare.
        slopes = slopes + step / (
            max(1, np.quantile(np.abs(x @ step), 0.999) / 4) if is_logistic else 1
        )
    if not 0 < outcome @ weight < weight.sum() and is_logistic:
        raise NoFit("The fit does not exist, because every judged item has the same outcome.")
    # The term that moves the rows furthest is the one that runs away.
    term = terms.names[1 + int((np.abs(step) * np.ptp(x, axis=0))[1:].argmax())]
    if is_logistic:
        raise diverged(term)
    raise NoFit(
        f"The fit does not exist: too few judged items vary in {term}. "
        "Judge more items, or leave it out."
    )


def diverged(term: str) -> NoFit:
    return NoFit(
        f"The fit does not exist: among the judged items, {term} is too rare or all but decides "
        "the answer. Leave it out, judge more items, or fit a linear model."
    )


def logistic(linear: NDArray) -> NDArray:
    return (1 + np.tanh(linear / 2)) / 2
