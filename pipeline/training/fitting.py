"""Learns a linear classifier by either method, in two stages where papers are labelled whole."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from pipeline.engines.trained.classifier import Classifier
from pipeline.engines.trained.features import ALL_KINDS, CUE_WEIGHT, PUBLISHED_KINDS
from pipeline.engines.trained.guesses import as_shares, guess_names, guesses_around
from pipeline.models import TrainedModel
from pipeline.schemes.module import Module
from pipeline.training.examples import Examples

KINDS: dict[str, tuple[str, ...]] = {
    TrainedModel.Method.SVM: ALL_KINDS,
    TrainedModel.Method.NAIVE_BAYES: PUBLISHED_KINDS,
}
FEWEST_OCCURRENCES = 2
INNER_FOLDS = 3
WHOLE = 0.9
"""The share of their sentences that papers need labelled, for the next row to be a neighbour."""
# Rare answers count for more, though not so much that all answers weigh the same.
_BALANCE = 0.75


@dataclass(frozen=True)
class Fitted:
    module: Module
    classifier: Classifier
    columns: np.ndarray
    """Those of the examples that it reads. Any further features are the guesser's."""
    guesser: "Fitted | None" = None

    def predicted(self, examples: Examples, rows: np.ndarray) -> np.ndarray:
        """Places among the options. A guesser needs the rows of whole papers."""
        return self.classifier.classes[self._scores(examples, rows).argmax(axis=1)]

    def shares(self, examples: Examples, rows: np.ndarray) -> np.ndarray:
        return as_shares(self.module, self._scores(examples, rows), self.classifier.classes)

    def _scores(self, examples: Examples, rows: np.ndarray) -> np.ndarray:
        matrix = examples.matrix[rows][:, self.columns]
        if self.guesser:
            matrix = _beside(matrix, self.guesser.shares(examples, rows), examples.papers[rows])
        return matrix @ self.classifier.weights.T + self.classifier.bias


def fit(
    examples: Examples, rows: np.ndarray, module: Module, method: str, kinds: Sequence[str]
) -> Fitted:
    """It depends on these rows alone, all of which answer the module."""
    first = _fit_once(examples, rows, module, method, kinds)
    papers, paper_of = np.unique(examples.papers[rows], return_inverse=True)
    length = sum(examples.lengths[paper] for paper in papers)
    has_stretches = len(rows) >= WHOLE * length and len(rows) > len(papers) >= INNER_FOLDS
    if not ("neighbours" in kinds and has_stretches and len(first.classifier.classes) > 1):
        return first
    # Guesses on papers that were learnt from would be far better than those on a new paper.
    shares = np.zeros((len(rows), len(module.options)))
    for fold in range(INNER_FOLDS):
        is_out = paper_of % INNER_FOLDS == fold
        inner = _fit_once(examples, rows[~is_out], module, method, kinds)
        shares[is_out] = inner.shares(examples, rows[is_out])
    matrix = _beside(examples.matrix[rows][:, first.columns], shares, paper_of)
    features = first.classifier.features + guess_names(module)
    second = _classifier(matrix, features, examples.places(module)[rows], method)
    return Fitted(module, second, first.columns, first)


def _fit_once(
    examples: Examples, rows: np.ndarray, module: Module, method: str, kinds: Sequence[str]
) -> Fitted:
    matrix = examples.matrix[rows]
    is_common = matrix.getnnz(axis=0) >= FEWEST_OCCURRENCES
    columns = np.flatnonzero(is_common & np.isin(examples.kinds, kinds))
    features, targets = examples.features[columns].tolist(), examples.places(module)[rows]
    return Fitted(module, _classifier(matrix[:, columns], features, targets, method), columns)


def _beside(matrix: csr_matrix, shares: np.ndarray, papers: np.ndarray) -> csr_matrix:
    return hstack([matrix, csr_matrix(guesses_around(shares, papers))], format="csr")


def _classifier(
    matrix: csr_matrix, features: list[str], targets: np.ndarray, method: str
) -> Classifier:
    classes, counts = np.unique(targets, return_counts=True)
    if not len(targets):  # Only held-out papers were asked this module.
        classes, counts = np.array([0]), np.array([1])
    if len(classes) < 2 or not features:
        weights, bias = np.zeros((len(classes), len(features))), np.log(counts)
    elif method == TrainedModel.Method.NAIVE_BAYES:
        weights, bias = _naive_bayes(matrix, targets)
    else:
        balance = dict(zip(classes, (counts / counts.mean()) ** -_BALANCE, strict=True))
        weights, bias = _svm(matrix, targets, balance)
    return Classifier(features, classes, weights, bias)


def _naive_bayes(matrix: csr_matrix, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every feature that it reads is a cue, present or not, so the cues' weight is undone."""
    model = MultinomialNB(alpha=0.5).fit(matrix / CUE_WEIGHT, targets)
    return model.feature_log_prob_ / CUE_WEIGHT, model.class_log_prior_


def _svm(
    matrix: csr_matrix, targets: np.ndarray, class_weight: dict[int, float]
) -> tuple[np.ndarray, np.ndarray]:
    model = LinearSVC(C=0.25, tol=0.1, class_weight=class_weight, random_state=0)
    model.fit(matrix, targets)
    if len(model.classes_) == 2:
        return np.vstack([-model.coef_, model.coef_]), model.intercept_ * [-1, 1]
    return model.coef_, model.intercept_
