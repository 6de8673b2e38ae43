"""Where covariates explain what the model misses, the predictions use them too. Without that, a
poor model would need more labels than people alone."""

from dataclasses import replace

import numpy as np

from annotation.stats.estimates.correction import Correction
from annotation.stats.estimates.fitting import NoFit, fit, logistic
from annotation.stats.estimates.terms import Terms

# These decide estimates, so exports verify only while they stay as they are.
LEAST_GAIN = 0.05
FEWEST_SQUARED_ERRORS = 7.5
ITEMS_A_TERM = 20


def with_predictors(correction: Correction, terms: Terms) -> Correction:
    labels, rows, is_share = correction.labels, terms.rows, correction.is_share
    judged, count = np.flatnonzero(labels.weight[rows]), len(terms.names) + 1
    weight, observed = labels.weight[rows[judged]], correction.observed[rows[judged]]
    n, residual = len(judged), correction.residual[rows[judged]]
    # With few errors to go by, a fit would learn them by heart.
    if not ITEMS_A_TERM * count <= n < len(rows) or (residual**2).sum() < FEWEST_SQUARED_ERRORS:
        return correction
    score = correction.predicted[rows]
    if is_share:
        score = np.log((score + 0.02) / (1.02 - score))
    matrix = terms.matrix
    if np.ptp(score[judged]) > 1e-9:
        matrix = np.column_stack([matrix, (score - score.mean()) / score.std()])
    size = matrix.shape[1]
    own = Terms([""] * size, judged, matrix[judged], np.eye(size), [])
    try:
        fitted = fit(own, observed, is_share, weight)
    except NoFit:
        return correction
    # Akaike's final prediction error, so that chance alone rarely passes.
    left = weight @ (observed - fitted.means) ** 2 * (n + count) / (n - count)
    if left >= (1 - LEAST_GAIN) * (weight @ residual**2):
        return correction
    predicted, linear = correction.predicted.copy(), matrix @ fitted.coefficients
    predicted[rows] = logistic(linear) if is_share else linear
    return replace(correction, fitted=predicted)
