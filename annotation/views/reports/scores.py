"""Another run against the study's audited answers."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Study
from annotation.reports.scoring import score_run
from annotation.reports.texts import sentence_texts
from annotation.stats.scoring import Score, Scored
from annotation.stats.study import StudyFigures
from annotation.stats.tables import ItemRow
from annotation.views.reports.pages import PAGE_SIZE, with_figures
from nlpgen_site.forms import refusals_on
from pipeline.models import Run


class RunForm(forms.Form):
    run = forms.ModelChoiceField(
        Run.objects.filter(is_archived=False).order_by("-pk"),
        empty_label="Choose a run",
        help_text="It may be of another corpus that holds the same texts.",
    )


@with_figures
def scores(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    form = RunForm(request.GET or None)
    context: dict[str, Any] = {"study": study, "figures": figures, "form": form}
    if form.is_valid():
        with refusals_on(form):
            found = context["scores"] = score_run(study, figures, form.cleaned_data["run"])
            if score := found.rows.get(name := request.GET.get("module", "")):
                context |= {"name": name, "score": score, "marks": found.marks(name)}
                context |= _items(request, score)
                return render(request, "reports/scored_items.html", context)
    return render(request, "reports/scores.html", context)


def _items(request: HttpRequest, score: Score) -> dict[str, Any]:
    """The scored ones, wrong ones first, or those that `only` names."""
    scored = [(s.item, s) for s in sorted(score.scored, key=lambda s: s.is_right)]
    parts: dict[str, Sequence[tuple[ItemRow, Scored | None]]] = {
        "same-input": [(item, s) for item, s in scored if not s.has_other_input],
        "other-input": [(item, s) for item, s in scored if s.has_other_input],
        "not-answered": [(item, None) for item in score.unanswered],
        "not-audited": [(item, None) for item in score.unaudited],
    }
    only = request.GET.get("only", "")
    page = Paginator(parts.get(only, scored), PAGE_SIZE).get_page(request.GET.get("page"))
    texts = sentence_texts(item for item, _ in page)
    rows = [(item, texts[item.id], found) for item, found in page]
    return {"page": page, "rows": rows, "only": only.replace("-", " ") if only in parts else ""}
