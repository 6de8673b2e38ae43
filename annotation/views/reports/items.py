"""The items behind the numbers, and everything that was said about one of them."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.judging.next_items import shown_inputs
from annotation.models import Item, Judgement, Protocol, Study
from annotation.reports.texts import sentence_texts
from annotation.stats.audited import audited_answers
from annotation.stats.selection import OUTCOMES, Listed, Selection, selected
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from annotation.views.reports.pages import PAGE_SIZE, with_figures

ANY = [("", "Any")]


class SelectionForm(forms.Form):
    module = forms.ChoiceField(label="Question", required=False)
    protocol = forms.ChoiceField(choices=[*ANY, *Protocol.choices], required=False)
    outcome = forms.ChoiceField(
        choices=[*ANY, *((name, title) for name, (title, _) in OUTCOMES.items())], required=False
    )
    answer = forms.ChoiceField(label="Model said", required=False)
    majority = forms.ChoiceField(label="Majority said", required=False)
    annotator = forms.MultipleChoiceField(required=False, widget=forms.MultipleHiddenInput)
    without = forms.ChoiceField(required=False, widget=forms.HiddenInput)
    text = forms.CharField(label="Text contains", required=False, max_length=200)

    def __init__(self, given: Any, study: Study, figures: StudyFigures) -> None:
        super().__init__(given)
        modules = [by[INDEPENDENT].module for by in figures.modules_and_composites.values()]
        answers = {str(option.value): option.name for m in modules for option in m.options}
        people = list(study.participants.real().values_list("account__username", flat=True))
        choices = {
            "module": [(module.name, module.title) for module in modules],
            "answer": answers.items(),
            "majority": answers.items(),
            "annotator": [(name, name) for name in people],
            "without": [(name, name) for name in people],
        }
        for name, options in choices.items():
            self.fields[name].choices = [*ANY, *options]  # type: ignore[attr-defined]
        if not figures.tables.has_model:
            del self.fields["answer"]


@with_figures
def items(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    form = SelectionForm(request.GET, study, figures)
    rows: list[Listed] = []
    if form.is_valid():
        wanted = dict(form.cleaned_data)
        text = wanted.pop("text").casefold()
        rows = selected(figures, Selection(**wanted))
        if text:
            # Matched here, because SQLite ignores case only in ASCII.
            texts = dict(study.items.values_list("pk", "sentence__text"))
            rows = [row for row in rows if text in texts[row.item.id].casefold()]
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    texts = sentence_texts(row.item for row in page)
    shown = [
        {
            "listed": row,
            "module": row.module,
            "text": texts[row.item.id],
            "panels": [row.panels.get(protocol) for protocol in figures.protocols],
        }
        for row in page
    ]
    context = {"study": study, "figures": figures, "form": form, "page": page, "rows": shown}
    return render(request, "reports/items.html", context)


@with_figures
def item(request: HttpRequest, study: Study, figures: StudyFigures, item_pk: int) -> HttpResponse:
    return render(request, "reports/item.html", item_context(study, figures, item_pk))


def item_context(study: Study, figures: StudyFigures, item_pk: int) -> dict[str, Any]:
    found = get_object_or_404(study.items.select_related("sentence__paper"), pk=item_pk)
    module, sentence = study.scheme.module(found.module), found.sentence
    key = (found.module, sentence.paper.name, sentence.index)
    siblings = {other.module: other for other in study.items.filter(sentence=sentence)}
    return {
        "study": study,
        "item": found,
        "module": module,
        "inputs": shown_inputs(module, found.inputs, study.scheme),
        "protocols": _protocols(found, figures),
        "audited": audited_answers(figures.tables.about(key), study.reference).get(key),
        "rulings": found.rulings.select_related("by").order_by("-pk"),
        "siblings": [(m, siblings[m.name]) for m in study.scheme.modules if m.name in siblings],
    }


def _protocols(item: Item, figures: StudyFigures) -> list[dict[str, Any]]:
    judgements = list(
        Judgement.objects.filter(
            assignment__item=item, assignment__is_lapsed=False, is_current=True
        )
        .select_related("assignment__batch__participant__account")
        .order_by("assignment__round", "assignment__seat")
    )
    protocols = []
    for name in Protocol.values:
        panels = figures.panels[name].get(item.module, ())
        panel = next((panel for panel in panels if panel.item.id == item.pk), None)
        own = [judgement for judgement in judgements if judgement.assignment.protocol == name]
        if panel or own:
            protocols.append({"name": name, "panel": panel, "judgements": own})
    return protocols
