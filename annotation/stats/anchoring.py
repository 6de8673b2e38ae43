"""The two protocols on the same items: how much more often people accept an answer they see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.stats.figure import Figure, Z, holding, share, undefined
from annotation.stats.panels import Panel
from annotation.stats.tables import ItemRow

NONE_IN_BOTH = "No item is decided under both protocols."


@dataclass(frozen=True, slots=True)
class Anchoring:
    verification: Figure
    independent: Figure
    gap: Figure
    p_value: float | None
    """McNemar's exact test, two-sided."""
    only_verification: Sequence[ItemRow]
    """Where the majority sides with the model only when it is shown."""
    only_independent: Sequence[ItemRow]


def anchoring(verified: Sequence[Panel], blind: Sequence[Panel]) -> Anchoring:
    unseen = {panel.item.sentence: panel.accepted for panel in blind if panel.accepted is not None}
    both = [
        (panel.item, panel.accepted, unseen[panel.item.sentence])
        for panel in verified
        if panel.accepted is not None and panel.item.sentence in unseen
    ]
    lost = [item for item, shown, hidden in both if shown and not hidden]
    gained = [item for item, shown, hidden in both if hidden and not shown]
    return Anchoring(
        verification=share((shown for _, shown, _ in both), NONE_IN_BOTH),
        independent=share((hidden for _, _, hidden in both), NONE_IN_BOTH),
        gap=paired_gap(len(lost), len(gained), len(both)) if both else undefined(NONE_IN_BOTH),
        p_value=mcnemar(len(lost), len(gained)) if both else None,
        only_verification=lost,
        only_independent=gained,
    )


def paired_gap(only_first: int, only_second: int, n: int) -> Figure:
    """The difference of two shares of the same items, with Agresti and Min's interval."""
    value = (only_first - only_second) / n
    first, second, padded = only_first + 0.5, only_second + 0.5, n + 2
    centre = (first - second) / padded
    margin = Z * math.sqrt(first + second - (first - second) ** 2 / padded) / padded
    return Figure(value, n, holding(value, centre - margin, centre + margin, floor=-1.0))


def mcnemar(only_first: int, only_second: int) -> float:
    parted = only_first + only_second
    tail = sum(math.comb(parted, k) for k in range(min(only_first, only_second) + 1))
    return min(1.0, 2 * tail / 2**parted)
