"""Agreement on any table of item, annotator and value."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from annotation.stats import agreement
from annotation.stats.alpha import Level, Unit, alpha
from annotation.stats.alt_test import AltTest, alt_test
from annotation.stats.figure import Figure
from annotation.stats.report import Data, alt_test_data, flat, kappa_data
from nlpgen_site.errors import Refusal
from pipeline.readers.tables import Row, open_table

NO_LABEL = ("", "cannot_judge")
NO_NUMBER = ("na", "n/a", "nan", ".", "*")
MOST_VALUES = 5000
"""At the ratio level, where the work grows with their square."""
MOST_ANNOTATORS = 50
"""With more, the figures for each pair and without each person are left out."""


@dataclass(frozen=True)
class RatingsReport:
    level: Level
    items: int
    annotators: int
    alpha: Figure
    fleiss_kappa: Figure
    raw_agreement: Figure
    prevalence: dict[str, float]
    cohen_kappas: dict[agreement.Pair, Figure]
    alphas_without: dict[str, Figure]
    alt_test: AltTest | None
    warnings: list[str]

    def data(self) -> Data:
        return {
            "level": self.level,
            "items": self.items,
            "annotators": self.annotators,
            **flat(
                alpha=self.alpha, fleiss_kappa=self.fleiss_kappa, raw_agreement=self.raw_agreement
            ),
            "warnings": self.warnings,
            "prevalence": self.prevalence,
            "cohen_kappa": kappa_data(self.cohen_kappas),
            "alpha_without": {name: found.value for name, found in self.alphas_without.items()},
            **({"alt_test": alt_test_data(self.alt_test)} if self.alt_test else {}),
        }


def ratings_report(
    path: Path, level: Level, order: Sequence[str], model: str, epsilon: float
) -> RatingsReport:
    """The annotator called `model` is tested against the others, and enters no other figure."""
    if not 0 <= epsilon <= 1:
        raise Refusal("--epsilon is an allowance between 0 and 1, such as 0.1.")
    if order and level != "ordinal":
        raise Refusal("--order goes with --level ordinal.")
    ratings = _read(path, level, order)
    names = {name for labels in ratings for name in labels}
    if model and model not in names:
        known = ", ".join(sorted(names)[:20])
        raise Refusal(f"{path.name} has no annotator “{model}”. It has: {known}.")
    answered = [(labels, labels.pop(model)) for labels in ratings if model in labels]
    units: list[Unit] = [labels for labels in ratings if labels]
    shares = agreement.prevalence(units)
    if level == "ratio" and len(shares) > MOST_VALUES:
        raise Refusal(
            f"{path.name} has {len(shares):,} different values, and the most at the ratio level is "
            f"{MOST_VALUES:,}. Round them."
        )
    is_small = len(names) <= MOST_ANNOTATORS
    return RatingsReport(
        level=level,
        items=len(units),
        annotators=len(names - {model}),
        alpha=alpha(units, level, interval=True),
        fleiss_kappa=agreement.fleiss_kappa(units),
        raw_agreement=agreement.raw_agreement(units),
        prevalence={_written(label, order): share for label, share in shares.items()},
        cohen_kappas=agreement.cohen_kappas(units) if is_small else {},
        alphas_without=agreement.alphas_without(units, level) if is_small else {},
        alt_test=alt_test(answered, epsilon, level != "nominal") if model else None,
        warnings=list(_warnings({*shares, *(label for _, label in answered)})),
    )


def _warnings(labels: Set[Hashable]) -> Iterator[str]:
    """Values that may not be meant as categories of their own."""
    spellings = defaultdict(list)
    for label in sorted(label for label in labels if isinstance(label, str)):
        spellings[label.casefold()].append(f"“{label}”")
        if label.casefold() in NO_NUMBER:
            yield f"“{label}” counts as a value. If it means that there is none, leave it empty."
    for alike in spellings.values():
        if len(alike) > 1:
            yield f"{' and '.join(alike)} count as different values."


def _read(path: Path, level: Level, order: Sequence[str]) -> list[dict[str, Hashable]]:
    ratings: dict[str, dict[str, Hashable]] = {}
    for row in open_table(path, required=["item", "annotator", "value"]):
        if (label := _label(row, level, order)) is None:
            continue
        item, name = row.filled("item"), row.filled("annotator")
        if ratings.setdefault(item, {}).setdefault(name, label) != label:
            raise row.refuse(f"{name} has already given item {item} another value.")
    if not ratings:
        raise Refusal(f"{path.name} has no row with a value.")
    return list(ratings.values())


def _label(row: Row, level: Level, order: Sequence[str]) -> Hashable | None:
    text = row["value"]
    if text in order:
        return order.index(text)
    if text in NO_LABEL or (level != "nominal" and text.casefold() in NO_NUMBER):
        return None
    if order:
        raise row.refuse(f"the value “{text[:80]}” is not in --order.")
    if level == "nominal":
        # A spreadsheet writes 3 as 3.0 in a column that has gaps.
        whole = text.removesuffix(".0")
        return whole if whole.removeprefix("-").isdecimal() else text
    try:
        number = float(text)
    except ValueError:
        number = math.inf
    if not abs(number) < 1e100:
        hint = " For words, give their order: --order low,mid,high." if level == "ordinal" else ""
        raise row.refuse(f"the {level} level needs numbers, not “{text[:80]}”.{hint}")
    if level == "ratio" and number < 0:
        raise row.refuse(f"the ratio level has no negative values, such as {text}.")
    return number


def _written(label: Hashable, order: Sequence[str]) -> str:
    if isinstance(label, float):
        return str(label).removesuffix(".0")
    return order[label] if isinstance(label, int) else str(label)
