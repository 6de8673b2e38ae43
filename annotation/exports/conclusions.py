"""Works saved conclusions out from an audited set's own tables, both to write and to check it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from annotation.conclusions.presenting import Presented, present
from annotation.exports import layout
from annotation.exports.labels import confidence_column
from annotation.exports.reading import Cells, signature_of
from annotation.stats.conclusions.concluding import conclude
from annotation.stats.conclusions.population import (
    SECTION,
    Population,
    banded_modules,
    column_of,
    encoded,
    with_bands,
)
from annotation.stats.estimates.labels import MISSING, Column
from annotation.stats.study import StudyFigures
from annotation.stats.tables import StudyTables
from nlpgen_site.errors import Refusal
from pipeline.schemes.signature import decode

Rows = Callable[[str], Iterable[Cells]]
"""A table's, by its name."""


def figures_and_conclusions(
    tables: StudyTables, facts: layout.Provenance, rows: Rows
) -> tuple[StudyFigures, list[Presented]]:
    if not facts.conclusions and not banded_modules(tables):
        return StudyFigures(tables, estimator=facts.estimator), []
    population = _population(tables, facts, rows)
    # Estimator 1 had neither bands nor conclusions.
    estimator = max(facts.estimator, 2)
    figures, found = StudyFigures(with_bands(tables, population), estimator=estimator), []
    for number, saved in enumerate(facts.conclusions, 1):
        try:
            conclusion = conclude(figures, population, facts.study.reference, saved.query)
        except Refusal as refusal:
            raise Refusal(f"The conclusion “{saved.name}” no longer works. {refusal}") from None
        found.append(present(figures, conclusion, f"conclusion-{number}"))
    return figures, found


def conclusions_data(facts: layout.Provenance, found: Sequence[Presented]) -> dict[str, Any]:
    return {saved.name: shown.data() for saved, shown in zip(facts.conclusions, found, strict=True)}


def _population(tables: StudyTables, facts: layout.Provenance, rows: Rows) -> Population:
    scheme, held = tables.scheme, {item.sentence for item in tables.items}
    is_complete = cache(lambda marks: not scheme.missing(decode(scheme, marks)))
    confidence: dict[str, list[float]] = {name: [] for name in banded_modules(tables)}
    papers: list[str] = []
    places, signatures, sections = {}, [], []
    for row in rows(layout.LABELS):
        if not is_complete(marks := signature_of(scheme, row)):
            continue
        if (key := (row["paper"], int(row["index"]))) in held:
            places[key] = len(papers)
        signatures.append(marks)
        papers.append(row["paper"])
        sections.append(row["section"])
        for name, numbers in confidence.items():
            numbers.append(float(row[confidence_column(scheme, name)] or "nan"))
    paper_names, paper_codes = encoded(papers)

    def column(name: str) -> Column:
        if name not in facts.covariates:
            return column_of(SECTION, *encoded(sections))
        given = {next(iter(row.values())): row[name] for row in rows(layout.COVARIATES)}
        texts, codes = encoded([given.get(paper, "") for paper in paper_names])
        return column_of(name, texts, np.append(codes, [MISSING])[paper_codes])

    return Population(
        signatures=Column("signature", *encoded(signatures)),
        papers=paper_codes,
        rows=places,
        confidence=lambda name: np.array(confidence[name]),
        covariates=[*facts.covariates, SECTION],
        columns=lambda names: [column(name) for name in names],
    )
