from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.judging.next_items import shown_inputs
from annotation.models import Item, Protocol, Study
from annotation.onboarding import catch_trials as trials
from annotation.onboarding import consent
from annotation.onboarding.catch_candidates import Candidate, find_candidates
from annotation.onboarding.written_trials import shows_reasoning, write_trial
from annotation.stats.figure import share
from annotation.studies.items import frozen_items
from annotation.views.forms import cleaned, module_of, posted
from annotation.views.onboarding.practice import ItemForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.errors import Refusal
from nlpgen_site.forms import refusals_on
from pipeline.schemes.answers import in_words, to_cell
from pipeline.schemes.module import Module

LARGEST_ID = 2**63 - 1


class SearchForm(forms.Form):
    words = forms.CharField(required=False, max_length=200)
    after = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)


class ConfirmForm(forms.Form):
    sentence = forms.IntegerField(min_value=0, max_value=LARGEST_ID)
    shown = forms.CharField()


@pi_only
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    found = list(
        study.items.filter(is_catch=True).annotate(given=Count("assignments")).order_by("pk")
    )
    catches = trials.catches_by_trial(study)
    modules = [
        (
            m,
            [
                (
                    t,
                    shown_inputs(m, t.inputs, study.scheme),
                    in_words(m, t.answer if t.known_answer is None else t.known_answer),
                    share(catches[t.pk], ""),
                )
                for t in found
                if t.module == m.name
            ],
        )
        for m in map(study.scheme.module, study.modules)
    ]
    latest = consent.latest_consent(study)
    lacking = consent.undisclosed(study, latest.text if latest else "")
    context = {
        "study": study,
        "obstacle": trials.why_no_catch_trials(study),
        "modules": modules,
        "count": len(found),
        "has_consent": latest is not None,
        "is_disclosed": not lacking,
        "disclosure": lacking,
    }
    return render(request, "onboarding/catch_trials.html", context)


@pi_only
@require_POST
def disclose(request: HttpRequest, pk: int) -> HttpResponse:
    text = consent.disclose_catch_trials(get_object_or_404(Study, pk=pk), account_of(request))
    messages.success(request, f"Published {text} of the consent text, with the paragraph.")
    return redirect("catch_trials", pk)


@pi_only
@require_POST
def switch(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    trials.switch_catch_trials(study, "on" in request.POST, account_of(request))
    return redirect("catch_trials", pk)


@pi_only
def find(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    module, asked = module_of(study, name), cleaned(SearchForm(request.GET))
    search = find_candidates(study, module, asked["words"], asked["after"] or 0)
    page = Paginator(search.candidates, 15).get_page(request.GET.get("page"))
    drafts = frozen_items(study, {name: [candidate.sentence_id for candidate in page]})
    inputs = {d.sentence_id: shown_inputs(module, d.inputs, study.scheme) for d in drafts}
    context = {
        "study": study,
        "module": module,
        "words": asked["words"],
        "search": search,
        "page": page,
        "cards": [_card(module, candidate, inputs[candidate.sentence_id]) for candidate in page],
    }
    return render(request, "onboarding/candidates.html", context)


@pi_only
@require_POST
def confirm(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    """Answers with what takes the candidate's place on the page."""
    study = get_object_or_404(Study, pk=pk)
    context: dict[str, Any] = {"study": study}
    try:
        chosen = cleaned(ConfirmForm(request.POST))
        trials.confirm_wrong(study, name, chosen["sentence"], chosen["shown"], account_of(request))
        context["count"] = study.items.filter(module=name, is_catch=True).count()
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "onboarding/confirmed.html", context)


@pi_only
def write(request: HttpRequest, pk: int, name: str, protocol: str) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    module, is_check = module_of(study, name), protocol == Protocol.INDEPENDENT
    form = ItemForm(posted(request), module, None, study.scheme.fields_read(module))
    if is_check:
        form.fields["answer"].help_text = "Make it plain to anyone who reads the text."
    else:
        form.fields["answer"].label = "The wrong answer to show"
    if is_check or not shows_reasoning(study, module):
        del form.fields["explanation"]
    else:
        form.fields["explanation"].label = "The reasoning to show"
        form.fields["explanation"].help_text = "Write as the model does, or it will stand out."
    if form.is_valid():
        with refusals_on(form):
            write_trial(study, module, protocol, form.cleaned_data, account_of(request))
            messages.success(request, "Saved.")
            return redirect("catch_trials", pk)
    heading = f"{'An attention check' if is_check else 'A catch trial'} for “{module.title}”"
    context = {"study": study, "form": form, "heading": heading, "question": module.question}
    context["back"] = reverse("catch_trials", args=[pk])
    return render(request, "onboarding/practice_form.html", context)


@pi_only
@require_POST
def withdraw(request: HttpRequest, pk: int, item_pk: int) -> HttpResponse:
    trial = get_object_or_404(Item, study=pk, pk=item_pk, is_catch=True)
    trials.withdraw_trial(trial, account_of(request))
    messages.success(request, "The catch trial is withdrawn.")
    return redirect("catch_trials", pk)


def _card(module: Module, candidate: Candidate, inputs: list[Any]) -> dict[str, Any]:
    return {
        "candidate": candidate,
        "inputs": inputs,
        "passes": sum(offer.votes for offer in candidate.offers),
        "offers": [(o, to_cell(o.answer), in_words(module, o.answer)) for o in candidate.offers],
    }
