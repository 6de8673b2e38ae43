from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from annotation.adjudication.disputes import Cause, Dispute, disputes
from annotation.adjudication.opinions import choices_for, opinions_on
from annotation.adjudication.rulings import rule, withdraw_ruling
from annotation.judging.next_items import shown_inputs
from annotation.models import Item, Study
from annotation.studies.cells import answer_in_words, typed_answer
from annotation.studies.judgements import LONGEST_COMMENT
from annotation.studies.sides import named_answer
from annotation.templatetags.reports import briefly
from annotation.views.forms import answer_field, posted
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from pipeline.browsing.texts import excerpt
from pipeline.schemes.answers import in_words
from pipeline.schemes.module import Module


class Filter(forms.Form):
    """Which of the queue's items to show. It travels from one ruling's page to the next."""

    cause = forms.ChoiceField(label="Why", choices=[("", "Any"), *Cause.choices], required=False)
    module = forms.ChoiceField(label="Question", required=False)
    state = forms.ChoiceField(
        label="Ruling",
        choices=[("", "Still open"), ("ruled", "Ruled"), ("all", "Open or ruled")],
        required=False,
    )

    def __init__(self, request: HttpRequest, study: Study) -> None:
        super().__init__(request.GET)
        modules = [(name, study.scheme.module(name).title) for name in study.modules]
        self.fields["module"].choices = [("", "Any"), *modules]  # type: ignore[attr-defined]
        self.full_clean()
        self.chosen = {name: value for name, value in self.cleaned_data.items() if value}
        self.query = f"?{urlencode(self.chosen)}" if self.chosen else ""

    def admits(self, dispute: Dispute) -> bool:
        state = "" if dispute.ruling is None else "ruled"
        return (
            self.chosen.get("state", "") in (state, "all")
            and self.chosen.get("module") in (None, dispute.module)
            and self.chosen.get("cause") in (None, *dispute.causes)
        )


class RulingForm(forms.Form):
    choice = forms.CharField(required=False)
    """The button that was pressed. Without one, the ruling is what was written."""
    note = forms.CharField(label="Note (optional)", required=False, max_length=LONGEST_COMMENT)
    next = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    def __init__(self, data: Any, module: Module) -> None:
        super().__init__(data)
        if not module.is_categorical:
            self.fields["written"] = answer_field(module, "Or write the answer")
            self.fields["written"].required = False


@pi_only
def queue(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    everything, wanted = disputes(study), Filter(request, study)
    page = Paginator(list(filter(wanted.admits, everything)), 50).get_page(request.GET.get("page"))
    items = Item.objects.in_bulk([dispute.item_id for dispute in page])
    rows = []
    for dispute in page:
        module, item = study.scheme.module(dispute.module), items[dispute.item_id]
        answers = ("" if a is None else briefly(a, module) for a in (item.answer, dispute.ruling))
        text = Truncator(study.scheme.whole_text(module, item.inputs)).chars(160)
        rows.append((dispute, module, excerpt(study.scheme, item.inputs, 360) or text, *answers))
    still_open = [dispute for dispute in everything if dispute.ruling is None]
    context = {
        "study": study,
        "filter": wanted,
        "page": page,
        "rows": rows,
        "open": len(still_open),
        "ruled": len(everything) - len(still_open),
        "counts": [(cause, sum(cause in d.causes for d in still_open)) for cause in Cause],
    }
    return render(request, "adjudication/queue.html", context)


@pi_only
def ruling(request: HttpRequest, pk: int, item_pk: int) -> HttpResponse:
    item = get_object_or_404(Item, study=pk, pk=item_pk, is_catch=False)
    study = item.study
    module, wanted = study.scheme.module(item.module), Filter(request, study)
    form = RulingForm(posted(request), module)
    if form.is_valid():
        with refusals_on(form):
            sent = form.cleaned_data
            typed = sent["choice"] or sent.get("written", "")
            answer = typed_answer(module, typed, module.judged_text(item.inputs))
            rule(item, answer, sent["note"], account_of(request))
            if sent["next"]:
                query = {**wanted.chosen, "saved": "1"}
                return redirect(reverse("ruling", args=[pk, sent["next"]], query=query))
            messages.success(request, "The ruling is stored, and it was the last in this list.")
            return redirect(reverse("adjudication", args=[pk]) + wanted.query)
    history = list(item.rulings.select_related("by").order_by("-pk"))
    standing, opinions = history[0].answer if history else None, opinions_on(item)
    place = _place_in(disputes(study), item, wanted)
    start = answer_in_words(module, standing or item.answer) or module.judged_text(item.inputs)
    form.initial = {"next": place["next"], "written": start}
    context = {
        **place,
        "study": study,
        "item": item,
        "module": module,
        "inputs": shown_inputs(module, item.inputs, study.scheme),
        "model_answer": ""
        if item.answer is None
        else named_answer(study.scheme, module, item.answer),
        "opinions": opinions,
        "choices": choices_for(item, opinions, standing),
        "history": [(past, in_words(module, past.answer)) for past in history],
        "form": form,
        "query": wanted.query,
    }
    return render(request, "adjudication/ruling.html", context)


@pi_only
@require_POST
def withdraw(request: HttpRequest, pk: int, item_pk: int) -> HttpResponse:
    item = get_object_or_404(Item, study=pk, pk=item_pk)
    withdraw_ruling(item, account_of(request))
    return redirect(reverse("ruling", args=[pk, item_pk]) + Filter(request, item.study).query)


def _place_in(everything: list[Dispute], item: Item, wanted: Filter) -> dict[str, Any]:
    """The way back passes through items just ruled, so that a slip can be mended."""
    at = next((n for n, dispute in enumerate(everything) if dispute.item_id == item.pk), None)
    if at is None:
        return {"next": None}
    behind = [d for d in everything[:at] if wanted.admits(d) or d.ruling is not None]
    ahead = [d for d in everything[at + 1 :] if wanted.admits(d)]
    return {
        "causes": everything[at].causes,
        "previous": behind[-1].item_id if behind else None,
        "next": ahead[0].item_id if ahead else None,
        "ahead": len(ahead),
    }
