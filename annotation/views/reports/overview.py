"""A study's first screen."""

from collections.abc import Iterator
from typing import Any

from django.urls import reverse

from annotation.models import Study
from annotation.reports.overview import BAR, SAID_HERE, WORDS, Overview
from annotation.stats.cautions import by_kind
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from annotation.stats.trust import Verdict
from annotation.views.reports.pages import live_page, live_update


def _context(study: Study, figures: StudyFigures) -> dict[str, Any]:
    found = Overview(figures, study.is_random_by_word)
    return {
        "overview": found,
        "rows": [(trust, WORDS[trust.verdict]) for trust in found.trusts],
        "doubts": list(found.doubts()),
        "cautions": by_kind([c for c in found.cautions if c.kind not in SAID_HERE]),
        "remedies": list(_remedies(study, found)),
        "bar": BAR,
    }


def _remedies(study: Study, found: Overview) -> Iterator[tuple[str, str]]:
    """What would change a verdict, each with its address."""

    def at(route: str, *more: str) -> str:
        return reverse(route, args=[study.pk, *more])

    is_open = not study.closed_at
    if found.may_not_be_random:
        yield "Draw a random sample of this run", f"{reverse('new_study')}?run={study.run_id}"
    if is_open and found.verified and INDEPENDENT not in found.figures.protocols:
        yield "Have other people answer blind", f"{at('study_annotators')}?protocol={INDEPENDENT}"
    if found.having(Verdict.DISPUTED, Verdict.CONTESTED, Verdict.UNDECIDED, Verdict.WEAK):
        yield "Read where people disagree, and sharpen the instructions", at("adjudication")
    if is_open and found.having(Verdict.ALONE):
        yield "Have a second person judge the same items", at("study_annotators")
    unsure = [t.found for t in found.having(Verdict.TOO_FEW, Verdict.UNSURE)]
    can_grow = is_open and study.run_id and any(one.module.is_categorical for one in unsure)
    if can_grow and not found.figures.is_provisional():
        yield "Add items to the sample", at("study_sample")
    if poor := found.having(Verdict.POOR) or found.having(Verdict.UNEVEN):
        worst = min(poor, key=lambda trust: trust.accuracy.value or 0).found.module
        yield "Read the model’s errors, and try a better prompt", at("module_errors", worst.name)
    if not study.run_id:
        yield "Try a model against people’s answers", at("compare_runs")


overview = live_page("reports/overview.html", _context)
live = live_update("reports/verdicts.html", _context)
