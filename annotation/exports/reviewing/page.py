"""The study on one page, which needs no network, script or other file."""

from base64 import b64encode
from collections.abc import Sequence

from django.template.loader import render_to_string

from annotation.comparing.comparison import Comparison
from annotation.comparing.tables import comparison_table
from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.card import about_table, people_note, publication_sentences
from annotation.exports.charts import charts_of
from annotation.exports.documents import study_tables
from annotation.exports.methods import methods_of
from annotation.exports.reviewing.items import how_given
from annotation.reports.overview import BAR, WORDS, Overview
from annotation.reports.wording import marks
from annotation.stats.cautions import by_kind
from annotation.stats.study import StudyFigures

CHART = "data:image/svg+xml;base64,"
"""As an image, a chart can run nothing, and its ids and styles stay its own."""


def page(
    facts: layout.Provenance,
    figures: StudyFigures,
    conclusions: Sequence[Presented],
    comparison: Comparison | None,
) -> str:
    drawn = charts_of(figures, conclusions, "svg")
    charts = {name: CHART + b64encode(svg).decode() for name, svg in drawn.items()}
    is_judged = bool(facts.rows[layout.JUDGEMENTS])
    overview = Overview(figures, facts.study.is_random_by_word)
    # For one question, two of the tables can be the same.
    tables = {(t.caption, *t.header, *map(tuple, t.rows)): t for t in study_tables(facts, figures)}
    context = {
        "facts": facts,
        "marks": marks(figures),
        "said": methods_of(facts, figures, conclusions),
        "how_given": list(how_given(facts)),
        "people": people_note(facts.options),
        "publication": publication_sentences(facts),
        "questions": [figures.tables.scheme.module(name) for name in figures.modules],
        "is_judged": is_judged,
        "figures": figures,
        "overview": overview,
        "verdicts": [(trust, WORDS[trust.verdict]) for trust in overview.trusts],
        "bar": BAR,
        "charts": charts,
        "conclusions": [
            (saved.name, shown, charts.get(shown.name))
            for saved, shown in zip(facts.conclusions, conclusions, strict=True)
        ],
        "tables": list(tables.values()) if is_judged else [],
        "comparison": comparison and comparison_table(comparison, marks(figures)),
        "cautions": by_kind(overview.cautions),
        "files": [(name, size, about_table(name, figures)) for name, size in facts.rows.items()],
    }
    return render_to_string("exports/report.html", context)
