"""The Alternative Annotator Test (Calderon, Reichart and Dror 2025)."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from annotation.stats.alpha import Unit

EPSILON = 0.1
"""The allowance that its authors suggest for crowd workers, and their strictest."""
FEWEST_ITEMS = 30
FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True, slots=True)
class Contest:
    """The model against one person, on how well each matches the other people."""

    annotator: str
    items: int
    model_wins: float
    human_wins: float
    p_value: float
    is_won: bool


@dataclass(frozen=True, slots=True)
class AltTest:
    epsilon: float
    contests: Sequence[Contest]

    @property
    def winning_rate(self) -> float | None:
        return fmean(contest.is_won for contest in self.contests) if self.contests else None

    @property
    def advantage_probability(self) -> float | None:
        return fmean(contest.model_wins for contest in self.contests) if self.contests else None

    @property
    def passes(self) -> bool | None:
        return None if self.winning_rate is None else self.winning_rate >= 0.5

    @property
    def reason(self) -> str:
        if self.contests:
            return ""
        return f"Nobody shares {FEWEST_ITEMS} items with both the model and another person."


def alt_test(
    answered: Iterable[tuple[Unit, Hashable]], epsilon: float = EPSILON, is_numeric: bool = False
) -> AltTest:
    """`answered` has each item's human labels with the model's."""
    score = _closeness if is_numeric else _matches
    wins: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for unit, model in answered:
        if len(unit) < 2:
            continue
        for name, label in unit.items():
            others = [other for who, other in unit.items() if who != name]
            human_score, model_score = score(label, others), score(model, others)
            wins[name].append((human_score >= model_score, model_score >= human_score))
    tested = {name: wins[name] for name in sorted(wins) if len(wins[name]) >= FEWEST_ITEMS}
    p_values = {
        name: _p_below([human - model for human, model in pairs], epsilon)
        for name, pairs in tested.items()
    }
    cut = benjamini_yekutieli_cut(list(p_values.values()))
    contests = [
        Contest(
            annotator=name,
            items=len(pairs),
            model_wins=fmean(model for _, model in pairs),
            human_wins=fmean(human for human, _ in pairs),
            p_value=p_values[name],
            is_won=p_values[name] <= cut,
        )
        for name, pairs in tested.items()
    ]
    return AltTest(epsilon, contests)


def benjamini_yekutieli_cut(p_values: Sequence[float]) -> float:
    """The largest p-value that is still rejected, or −1."""
    m = len(p_values)
    harmonic = sum(1 / rank for rank in range(1, m + 1))
    ranked = enumerate(sorted(p_values), 1)
    return max((p for i, p in ranked if p <= i * FALSE_DISCOVERY_RATE / (m * harmonic)), default=-1)


def _matches(label: Hashable, others: Sequence[Hashable]) -> float:
    return others.count(label)


def _closeness(label: Any, others: Sequence[Any]) -> float:
    """Orders labels as the negative RMSE does. Rounded, so that a tie of decimals stays one."""
    return -float(f"{math.fsum((label - other) ** 2 for other in others):.12g}")


def _p_below(differences: Sequence[int], epsilon: float) -> float:
    """One-sided t-test that the mean is below ε."""
    # scipy.stats would take most of a second to import.
    from scipy.special import stdtr

    n, gap, spread = len(differences), fmean(differences) - epsilon, stdev(differences)
    if not spread:
        return 0.0 if gap < 0 else 1.0
    return float(stdtr(n - 1, gap / spread * math.sqrt(n)))
