"""Figures from a confusion matrix, whose rows are the given labels and columns the model's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pipeline.kappa import pooled_kappa


def agreement(confusion: np.ndarray) -> dict[str, float | None]:
    total = confusion.sum()
    observed = float(np.trace(confusion) / total)
    pooled = (confusion.sum(axis=0) + confusion.sum(axis=1)) / (2 * total)
    return {"kappa": pooled_kappa(observed, pooled), "accuracy": observed}


def by_label(confusion: np.ndarray, labels: Sequence[str]) -> dict[str, dict[str, Any]]:
    counts = zip(labels, confusion.diagonal(), confusion.sum(1), confusion.sum(0), strict=True)
    return {
        label: {
            "n": int(given),
            "precision": _share(right, chosen),
            "recall": _share(right, given),
            "f1": _share(2 * right, given + chosen),
        }
        for label, right, given, chosen in counts
    }


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None
