"""Agreement on any table of ratings."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotation.reports.ratings_table import Layout, composed, read_ratings
from annotation.stats import agreement
from annotation.stats.alpha import Level, Unit, alpha
from annotation.stats.alt_test import AltTest, alt_test
from annotation.stats.figure import Figure
from annotation.stats.report import Data, alt_test_data, flat, kappa_data
from nlpgen_site.errors import Refusal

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
    path: Path,
    level: Level,
    order: Sequence[str],
    model: str,
    epsilon: float,
    layout: Layout | None = None,
) -> RatingsReport:
    """The annotator called `model` is tested against the others, and enters no other figure."""
    if not 0 <= epsilon <= 1:
        raise Refusal("--epsilon is an allowance between 0 and 1, such as 0.1.")
    if order and level != "ordinal":
        raise Refusal("--order goes with --level ordinal.")
    layout, model, order = layout or Layout(), composed(model), list(map(composed, order))
    if model and layout.annotators and model not in map(composed, layout.annotators):
        layout = replace(layout, annotators=[*layout.annotators, model])
    read = read_ratings(path, level, order, layout)
    ratings = read.items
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
        warnings=read.warnings,
    )


def _written(label: Hashable, order: Sequence[str]) -> str:
    if isinstance(label, float):
        return str(label).removesuffix(".0")
    return order[label] if isinstance(label, int) else str(label)
