"""How a yes/no attribute, such as hedging, goes with each label."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.resampling import Estimate, estimated, shares


@dataclass(frozen=True, slots=True)
class Association:
    prevalence: Estimate
    """Of the label's sentences, the share with the attribute."""
    elsewhere: Estimate
    """The same, of the other labels' sentences."""
    composition: Estimate
    """Of the sentences with the attribute, the share with the label."""
    odds_ratio: Estimate


def associations(yes: np.ndarray, no: np.ndarray) -> list[Association]:
    """`yes` and `no` have a row a paper, a column a category, and last a column for any label."""
    width = yes.shape[1] - 1
    answered = yes + no
    all_yes = np.repeat(yes[:, -1:], width, axis=1)
    own_yes, own = yes[:, :-1], answered[:, :-1]
    found = shares(
        np.hstack([own_yes, all_yes - own_yes, own_yes]),
        np.hstack([own, answered[:, -1:] - own, all_yes]),
    )
    ratios = estimated(_odds_ratios, np.hstack([yes, no])[answered[:, -1] > 0])
    return [
        Association(found[place], found[width + place], found[2 * width + place], ratios[place])
        for place in range(width)
    ]


def _odds_ratios(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    yes, no = np.hsplit(weights @ rows, 2)
    other_yes, other_no = yes[:, -1:] - yes[:, :-1], no[:, -1:] - no[:, :-1]
    return (yes[:, :-1] * other_no) / (no[:, :-1] * other_yes)
