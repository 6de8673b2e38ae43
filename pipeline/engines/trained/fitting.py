"""Learns a linear classifier by either method."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from pipeline.engines.trained.classifier import Classifier
from pipeline.engines.trained.examples import Examples
from pipeline.engines.trained.features import ALL_KINDS, CUE_WEIGHT, PUBLISHED_KINDS
from pipeline.models import TrainedModel

KINDS: dict[str, tuple[str, ...]] = {
    TrainedModel.Method.SVM: ALL_KINDS,
    TrainedModel.Method.NAIVE_BAYES: PUBLISHED_KINDS,
}
FEWEST_OCCURRENCES = 2
# Rare answers count for more, though not so much that all answers weigh the same.
_BALANCE = 0.75


def fit(
    examples: Examples, rows: np.ndarray, targets: np.ndarray, method: str, kinds: Sequence[str]
) -> tuple[Classifier, np.ndarray]:
    """A classifier, and the columns that it reads. Both depend on these rows alone."""
    matrix = examples.matrix[rows]
    is_common = matrix.getnnz(axis=0) >= FEWEST_OCCURRENCES
    columns = np.flatnonzero(is_common & np.isin(examples.kinds, kinds))
    classes, counts = np.unique(targets, return_counts=True)
    if not len(rows):  # Only held-out papers were asked this module.
        classes, counts = np.array([0]), np.array([1])
    if len(classes) < 2 or not len(columns):
        weights, bias = np.zeros((len(classes), len(columns))), np.log(counts)
    elif method == TrainedModel.Method.NAIVE_BAYES:
        weights, bias = _naive_bayes(matrix[:, columns], targets)
    else:
        shares = dict(zip(classes, (counts / counts.mean()) ** -_BALANCE, strict=True))
        weights, bias = _svm(matrix[:, columns], targets, shares)
    features = examples.features[columns].tolist()
    return Classifier(features, classes, weights, bias), columns


def _naive_bayes(matrix: csr_matrix, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every feature that it reads is a cue, present or not, so the cues' weight is undone."""
    model = MultinomialNB(alpha=0.5).fit(matrix / CUE_WEIGHT, targets)
    return model.feature_log_prob_ / CUE_WEIGHT, model.class_log_prior_


def _svm(
    matrix: csr_matrix, targets: np.ndarray, class_weight: dict[int, float]
) -> tuple[np.ndarray, np.ndarray]:
    model = LinearSVC(C=0.25, tol=0.01, class_weight=class_weight, random_state=0)
    model.fit(matrix, targets)
    if len(model.classes_) == 2:
        return np.vstack([-model.coef_, model.coef_]), model.intercept_ * [-1, 1]
    return model.coef_, model.intercept_
