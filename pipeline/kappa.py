"""Agreement beyond chance, of annotators and of trained models alike. None if it is undefined."""

import math
from collections.abc import Iterable


def beyond_chance(observed: float, expected: float) -> float | None:
    return None if expected == 1 else (observed - expected) / (1 - expected)


def pooled_kappa(observed: float, shares: Iterable[float]) -> float | None:
    """Fleiss's κ, and Siegel and Castellan's K. `shares` are each label's, among all coders'."""
    return beyond_chance(observed, math.fsum(share**2 for share in shares))
