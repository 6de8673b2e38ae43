"""What a first classifier guesses of a sentence's neighbours, as features for a second.

Answers such as zones run in stretches, so those guesses say something of the sentence itself.
"""

import numpy as np

from pipeline.engines.trained.features import CUE_WEIGHT
from pipeline.schemes.module import Module

_FURTHER = {distance: 0.7**distance for distance in range(2, 7)}
_SIDES = {
    "just before": {1: 1.0},
    "just after": {-1: 1.0},
    "earlier": _FURTHER,
    "later": {-distance: weight for distance, weight in _FURTHER.items()},
}
"""How much the sentence so many places back counts."""
# An SVM's scores lie close together.
_SHARPNESS = 4


def guess_names(module: Module) -> list[str]:
    return [
        f"neighbours: {module.name} seems to be {option.name} {side}"
        for side in _SIDES
        for option in module.options
    ]


def as_shares(module: Module, scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A row a sentence and a column an option. One that was never seen has no share."""
    odds = np.exp(_SHARPNESS * (scores - scores.max(axis=1, keepdims=True)))
    shares = np.zeros((len(scores), len(module.options)))
    shares[:, classes] = odds / odds.sum(axis=1, keepdims=True)
    return shares


def guesses_around(shares: np.ndarray, papers: np.ndarray) -> np.ndarray:
    """A column for each of `guess_names`. The rows are in reading order, paper by paper."""
    places = np.arange(len(shares))

    def back(distance: int) -> np.ndarray:
        other = np.clip(places - distance, 0, len(places) - 1)
        is_there = (other == places - distance) & (papers[other] == papers)
        return shares[other] * is_there[:, None]

    sides = [np.sum([back(d) * w for d, w in side.items()], axis=0) for side in _SIDES.values()]
    return np.hstack(sides) * CUE_WEIGHT
