"""A linear classifier: plain arrays, which need only NumPy to use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.engines.trained.features import Features
from pipeline.schemes.module import Module
from pipeline.schemes.voting import Pass

REASONS_GIVEN = 4


@dataclass(frozen=True)
class Classifier:
    features: list[str]
    classes: np.ndarray
    """For each row of `weights`, its answer's place among the options."""
    weights: np.ndarray
    bias: np.ndarray

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.features)}

    def scores(self, features: Features) -> np.ndarray:
        return self._parts(features)[1].sum(axis=1) + self.bias

    def answer(self, module: Module, features: Features) -> Pass:
        """The best answer, and the features that did most to put it ahead of the next."""
        known, parts = self._parts(features)
        scores = parts.sum(axis=1) + self.bias
        best, *others = np.argsort(-scores, kind="stable")
        chosen = module.options[self.classes[best]]
        if not others:
            return Pass(chosen.value, f"{chosen.name} is the only answer that the model was shown.")
        rival = others[0]
        lead = parts[best] - parts[rival]
        reasons = [known[i] for i in np.argsort(-lead)[:REASONS_GIVEN] if lead[i] > 0]
        return Pass(
            chosen.value,
            f"{chosen.name} scored {scores[best] - scores[rival]:.2f} more than "
            f"{module.options[self.classes[rival]].name}. "
            + (f"Strongest evidence: {_listed(reasons)}." if reasons else "No feature favours it."),
        )

    def _parts(self, features: Features) -> tuple[list[str], np.ndarray]:
        """The features that it knows, and what each adds to each answer's score."""
        known = [name for name in features if name in self._columns]
        columns = [self._columns[name] for name in known]
        return known, self.weights[:, columns] * [features[name] for name in known]


def _listed(features: list[str]) -> str:
    split = (feature.partition(": ") for feature in features)
    return "; ".join(what if kind == "words" else f"{kind} ({what})" for kind, _, what in split)
