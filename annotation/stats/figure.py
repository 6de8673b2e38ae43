"""A number with its n and its 95% interval, or the reason why there is none."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

Z = 1.959963984540054
TAILS = (0.025, 0.975)
SEED = 42
CLOSE = 0.01
"""With every row judged there is no interval, and the least gap would count as misleading."""
MATERIAL = 0.1
"""Of a figure's size. A large sample shows up gaps that would change nobody's mind."""

Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Figure:
    value: float | None
    n: int = 0
    interval: Interval | None = None
    reason: str = ""

    @property
    def hits(self) -> int:
        """For a share: how many of the n."""
        return round((self.value or 0) * self.n)


def undefined(reason: str, n: int = 0) -> Figure:
    return Figure(None, n, reason=reason)


def share(outcomes: Iterable[bool | None], reason: str) -> Figure:
    """The share that is true, of those that are not None, with Wilson's interval."""
    known = [outcome for outcome in outcomes if outcome is not None]
    if not known:
        return undefined(reason)
    value = sum(known) / len(known)
    return Figure(value, len(known), wilson(value, len(known)))


def is_outside(value: float, low: float, high: float) -> bool:
    slack = CLOSE if high - low < 1e-12 else 1e-9
    return not low - slack <= value <= high + slack


def misleads(model: float, value: float, interval: Interval, size: float | None = None) -> bool:
    """Whether the model's figure is both surely and materially out. A share needs no `size`."""
    size = min(value, 1 - value) if size is None else size
    return is_outside(model, *interval) and abs(model - value) > MATERIAL * size


def critical_t(freedom: float) -> float:
    # scipy.stats would take most of a second to import.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, TAILS[1]))


def wilson(value: float, n: float) -> Interval:
    centre = (value + Z**2 / (2 * n)) / (1 + Z**2 / n)
    margin = Z * math.sqrt(value * (1 - value) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return holding(value, centre - margin, centre + margin)


def holding(value: float, low: float, high: float, floor: float = 0.0) -> Interval:
    """The interval, widened if need be to hold the estimate, and cut to what is possible."""
    return float(min(value, max(low, floor))), float(max(value, min(high, 1.0)))
