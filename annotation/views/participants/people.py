from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Participant
from annotation.onboarding.consent import latest_consent
from annotation.participants import record
from annotation.participants.erasing import BEYOND_REACH, erase_everywhere, erase_from_study
from annotation.participants.excluding import exclude, restore, was_redone
from annotation.participants.pay import amount_for
from annotation.participants.replacing import replace
from annotation.studies.batches import reopen
from annotation.views.forms import cleaned, posted
from annotation.views.participants.forms import EraseForm, ReasonForm, ReplaceForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.accounts.links import LIFETIME, absolute_url, first_links
from nlpgen_site.command import comma_separated
from nlpgen_site.errors import Refusal
from nlpgen_site.forms import refusals_on
from nlpgen_site.plurals import counted


@pi_only
def participant(request: HttpRequest, pk: int, person_pk: int) -> HttpResponse:
    person = _person(pk, person_pk)
    total, batches = record.tallies(person)
    context = {
        **_about(person),
        "total": total,
        "batches": [(b, person.study.scheme.module(b.module), tally) for b, tally in batches],
        "size": sum(batch.size for batch, _ in batches),
        "answered": sum(batch.answered for batch, _ in batches),
        "agreement": record.agreement_of(person),
        "latest_consent": latest_consent(person.study),
        "acceptances": person.acceptances.select_related("consent").order_by("-consent__version"),
        "practice": record.practice_results(person),
        "page": Paginator(record.comments_of(person), 25).get_page(request.GET.get("page")),
        "published_reason": record.published_reason(person),
        "was_redone": was_redone(person),
        "set_aside": record.set_aside_of(person),
    }
    return render(request, "participants/participant.html", context)


@pi_only
def replace_person(request: HttpRequest, pk: int, person_pk: int) -> HttpResponse:
    person = _person(pk, person_pk)
    form = ReplaceForm(posted(request), person)
    if form.is_valid():
        with refusals_on(form):
            chosen, by = form.cleaned_data, account_of(request)
            newcomers = comma_separated(chosen["newcomers"])
            redo_all = chosen.get("redo_all", False)
            handover = replace(person, chosen["people"], by, redo_all, newcomers)
            messages.success(request, f"{person} has left the study. {handover}")
            paths = first_links(handover.moved, by)
            if links := [(account, absolute_url(path, request)) for account, path in paths]:
                context = {**_about(person), "links": links, "days": LIFETIME.days}
                return render(request, "participants/replace.html", context)
            return _back_to(person)
    left = sum(batch.size - batch.answered for batch in person.batches.filter(round=1))
    return render(
        request, "participants/replace.html", {**_about(person), "form": form, "left": left}
    )


@pi_only
@require_POST
def exclude_person(request: HttpRequest, pk: int, person_pk: int) -> HttpResponse:
    person = _person(pk, person_pk)
    exclude(person, cleaned(ReasonForm(request.POST))["reason"], account_of(request))
    return _back_to(person)


@pi_only
@require_POST
def restore_person(request: HttpRequest, pk: int, person_pk: int) -> HttpResponse:
    person = _person(pk, person_pk)
    raised = restore(person, cleaned(ReasonForm(request.POST))["reason"], account_of(request))
    has_answers = person.batches.filter(answered__gt=0).exists()
    done = "’s judgements count again." if has_answers else " is restored, and has no judgements."
    room = f" To make room for them, {counted(raised, 'item')} gained a seat." if raised else ""
    messages.success(request, f"{person}{done}{room}")
    return _back_to(person)


@pi_only
@require_POST
def reopen_batch(request: HttpRequest, pk: int, person_pk: int, batch_pk: int) -> HttpResponse:
    person = _person(pk, person_pk)
    batch = get_object_or_404(person.batches, pk=batch_pk)
    if person.has_left:
        raise Refusal(f"{person} has left this study.")
    reopen(batch, account_of(request))
    messages.success(request, f"{person} can change their answers in {batch} again.")
    return _back_to(person)


@pi_only
def erase_person(request: HttpRequest, pk: int, person_pk: int) -> HttpResponse:
    person, by = _person(pk, person_pk), account_of(request)
    elsewhere = person.account.participations.exclude(pk=person.pk).select_related("study")
    reach = "study" if elsewhere or person.account.is_pi else "everywhere"
    form = EraseForm(posted(request), person=person, initial={"reach": reach})
    if form.is_valid():
        with refusals_on(form):
            if form.cleaned_data["name"] != str(person):
                raise Refusal(f"Type “{person}” to confirm. Nothing was erased.")
            if form.cleaned_data["reach"] == "study":
                count = erase_from_study(person, by, form.chosen_mentions())
            else:
                count = erase_everywhere(person.account, by, form.chosen_mentions())
            done = f"Erased, with {counted(count, 'judgement')}. Their seats are empty."
            messages.success(request, f"{done} {BEYOND_REACH}")
            return redirect("study_annotators", pk)
    context = {
        **_about(person),
        "form": form,
        "elsewhere": elsewhere,
        "beyond_reach": BEYOND_REACH,
    }
    return render(request, "participants/erase.html", context)


def _person(pk: int, person_pk: int) -> Participant:
    people = Participant.objects.select_related("study", "account")
    return get_object_or_404(people, study=pk, pk=person_pk)


def _about(person: Participant) -> dict[str, Any]:
    return {
        "study": person.study,
        "person": person,
        "seconds": person.active_ms / 1000,
        "amount": amount_for(person),
    }


def _back_to(person: Participant) -> HttpResponse:
    return redirect("participant", person.study_id, person.pk)
