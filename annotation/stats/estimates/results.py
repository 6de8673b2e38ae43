"""Estimates as rows of plain data, the same for JSON, a DataFrame and an export."""

from typing import Any

from annotation.stats.estimates.correction import FEW_JUDGED, Estimate, too_few
from annotation.stats.estimates.labels import Column, Labels
from annotation.stats.estimates.regression import Regression
from annotation.stats.estimates.scores import scores
from annotation.stats.estimates.shares import means
from annotation.stats.figure import Figure, undefined
from nlpgen_site.errors import Refusal

Row = dict[str, Any]
THIN = "Part of the corpus has under two judged items, so the interval allows it any answer."


def share_rows(labels: Labels, by: Column | None) -> list[Row]:
    if by and not by.groups():
        raise Refusal(f"No row has a value for {by.name}.")
    found = [means(labels, labels.indicator(answer), by) for answer in labels.answers]
    rows = [
        {"group": group, "answer": answer} | estimate_row(estimate)
        for of_group in zip(*found, strict=True)
        for answer, (group, estimate) in zip(labels.answers, of_group, strict=True)
    ]
    return [row | {"note": row["note"] or THIN} for row in rows] if labels.weights.thin else rows


def coefficient_rows(regression: Regression) -> list[Row]:
    return [
        {"term": term}
        | estimate_row(estimate)
        | dict(
            zip(("model_low", "model_high"), estimate.model_interval or (None,) * 2, strict=True)
        )
        for term, estimate in regression.terms
    ]


def score_rows(labels: Labels) -> list[Row]:
    weights, count, n = labels.weights, len(labels.answers), len(labels.judged)
    if reason := (too_few(n) if n < weights.total else "") or weights.why_undefined:
        columns = [[undefined(reason)] * count] * 3
    else:
        said = [int(str(cell.answer)) for cell in weights.cells]
        found = scores(weights, said, labels.people[labels.judged], count)
        columns = [found.precision, found.recall, found.f1]
    return [
        {"answer": answer}
        | _ends(precision, "precision", "precision_")
        | _ends(recall, "recall", "recall_")
        | _ends(f1, "f1", "f1_")
        | {"note": precision.reason or recall.reason or (THIN if weights.thin else "")}
        for answer, precision, recall, f1 in zip(labels.answers, *columns, strict=True)
    ]


def estimate_row(estimate: Estimate) -> Row:
    corrected = estimate.corrected
    return (
        {"model": estimate.model}
        | _ends(corrected, "estimate", "")
        | _ends(estimate.people, "people", "people_")
        | {"judged": corrected.n, "note": note_on(corrected)}
    )


def note_on(figure: Figure) -> str:
    is_exact = figure.interval and figure.interval[0] == figure.interval[1]
    if figure.reason or figure.n >= FEW_JUDGED or is_exact:
        return figure.reason
    return f"It rests on under {FEW_JUDGED} judged items, so its interval is rough."


def _ends(figure: Figure, name: str, prefix: str) -> Row:
    low, high = figure.interval or (None, None)
    return {name: figure.value, f"{prefix}low": low, f"{prefix}high": high}
