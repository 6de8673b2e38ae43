"""What a conclusion rests on, leaves out and assumes."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from annotation.stats.cautions import design_cautions
from annotation.stats.conclusions.sample import AUDITED, Sample
from annotation.stats.estimates.labels import MISSING, Column
from annotation.stats.estimates.shares import means
from annotation.stats.study import StudyFigures
from nlpgen_site.plurals import counted

FEW_CLUSTERS = 20
LIKELY_CODES = range(11)


def on_people(figures: StudyFigures, sample: Sample, people: str) -> Iterator[str]:
    if people != AUDITED:
        yield f"People’s answer is the majority under the {people} protocol."
    elif len(figures.protocols) > 1 or figures.tables.rulings:
        yield "People’s answer is the audited one: a PI’s ruling, or else a majority."
    if sample.verified:
        yield (
            f"{sample.verified:,} of people’s {len(sample.labels.judged):,} answers come from "
            "verification, which leans towards the model, so the correction may be too small."
        )


def on_sample(
    figures: StudyFigures, sample: Sample, complete: int, outcome: NDArray, name: str
) -> Iterator[str]:
    yield from sample.notes
    if sample.unnamed:
        yield (
            f"On {counted(sample.unnamed, 'item')}, people rejected the model’s answer and agreed "
            "on no other. Leaving those out flatters the model: rule on them under Adjudication."
        )
    yield from on_design(figures, sample)
    if unfinished := sum(figures.tables.signature_counts.values()) - complete:
        yield f"Rows that the model did not finish labelling are left out: {unfinished:,}."
    weights = sample.labels.weights
    if weights.thin and len(sample.labels.judged):
        yield (
            f"{weights.unknown.sum():,.0f} of {weights.total:,} rows lie in cells with under two "
            "judged items. The intervals allow them any answer."
        )
    if sample.waiting:
        yield f"Provisional: {counted(len(sample.waiting), 'drawn item')} still to be judged."
    if sample.undecided:
        yield (
            f"People gave no one answer on {counted(len(sample.undecided), 'item')}. Those are "
            f"left out, and so taken to be like the rest.{_bounds(sample, outcome, name)}"
        )


def on_design(figures: StudyFigures, sample: Sample) -> Iterator[str]:
    asked = {sample.question, ""}
    if sample.question not in figures.tables.modules:
        asked.add(figures.tables.scheme.tree_modules[0].name)
    return (caution.text for caution in design_cautions(figures) if caution.module in asked)


def doubt(sample: Sample) -> str:
    """What must go wherever a figure does, since no interval allows for it."""
    if not (sample.unnamed or sample.has_many_undecided):
        return ""
    left_out = counted(len(sample.undecided), "undecided item")
    return f"The correction leaves out {left_out}, which could change it."


def on_covariates(columns: Sequence[Column]) -> Iterator[str]:
    for column in columns:
        if column.is_dated:
            yield f"{column.name} holds dates, so its unit is a year."
        elif column.is_numeric and column.levels[2:] and set(column.levels) <= set(LIKELY_CODES):
            yield (
                f"{column.name} is taken as a quantity. If its numbers are only names, take them "
                "as categories (--categorical)."
            )
        if missing := int((column.codes == MISSING).sum()):
            yield f"Rows with no {column.name} are left out where it is used: {missing:,}."


def on_fit(predictors: Sequence[Column], cluster: Column | None) -> Iterator[str]:
    yield (
        "A share or a mean speaks of this corpus. A difference, trend or coefficient speaks of "
        "texts like these, so its interval also allows for the corpus being a sample."
    )
    yield (
        "Beside such a figure, “Judged” counts the smaller of the groups that it compares; for a "
        "number, the items that lack its commonest value."
    )
    for column in predictors:
        if not column.is_numeric:
            reference = column.levels[column.codes[column.codes != MISSING].min()]
            yield f"{column.name} is taken as categories, each compared with “{reference}”."
    if far := [column.name for column in predictors if _is_far_from_zero(column)]:
        yield f"The intercept is the value where {far[0]} is 0, which is far from every row’s."
    if cluster:
        count = len(np.unique(cluster.codes[cluster.codes != MISSING]))
        rough = ", which is so few that the intervals are rough" * (count < FEW_CLUSTERS)
        yield f"The intervals are clustered by {cluster.name}: {counted(count, 'cluster')}{rough}."


def _is_far_from_zero(column: Column) -> bool:
    if not column.is_numeric or column.is_dated:
        return column.is_dated
    low, high = column.levels[0], column.levels[-1]
    return bool(max(low, -high) > 10 * (high - low))


def _bounds(sample: Sample, outcome: NDArray, name: str) -> str:
    if not sample.has_many_undecided:
        return ""
    low, high = (
        means(sample.with_undecided_as(int(guess)), outcome)[0][1].corrected.value
        for guess in (outcome.argmin(), outcome.argmax())
    )
    if low is None or high is None:
        return ""
    if not name:
        return f" If they are not, the mean could be from {low:.2f} to {high:.2f}."
    return f" If they are not, the share of “{name}” could be from {low:.1%} to {high:.1%}."
