"""The files that put a study's figures into words. The check writes them again to compare."""

import json
from collections.abc import Sequence

from annotation.comparing.comparison import Comparison
from annotation.comparing.tables import comparison_table
from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.card import dataset_card, plain
from annotation.exports.methods import methods_sentences
from annotation.reports.fragment_tables import marked_fragment_tables
from annotation.reports.paper_tables import interval_tables, paper_tables, trimmed
from annotation.reports.score_tables import score_tables
from annotation.reports.wording import marks
from annotation.stats.study import StudyFigures
from pipeline.latex import Table, escape, latex_document, latex_table


def documents(
    facts: layout.Provenance, figures: StudyFigures, conclusions: Sequence[Presented] = ()
) -> dict[str, str]:
    tables = [*study_tables(facts, figures), *(t for shown in conclusions for t in shown.tables)]
    methods = methods_sentences(facts, figures, conclusions)
    return {
        layout.CARD: dataset_card(facts, figures, tables, conclusions),
        layout.METHODS: "".join(f"{plain(sentence)}\n" for sentence in methods),
        "methods.tex": "".join(f"{escape(sentence)}\n" for sentence in methods),
        **{f"tables/{table.name}.tex": latex_table(table) for table in tables},
        "tables/all.tex": latex_document(tables),
    }


def study_tables(facts: layout.Provenance, figures: StudyFigures) -> list[Table]:
    tables = [*paper_tables(figures), *interval_tables(figures), *marked_fragment_tables(figures)]
    if facts.has_trimmed_tables:
        tables = trimmed(tables, figures)
    return [*tables, *score_tables(figures)]


def comparison_files(comparison: Comparison, figures: StudyFigures) -> dict[str, str]:
    table = latex_table(comparison_table(comparison, marks(figures)))
    return {layout.COMPARISON: as_json(comparison.data()), "tables/comparison.tex": table}


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)
