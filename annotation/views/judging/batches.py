from functools import wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.judging.access import Obstacle, hold_up, own_batch
from annotation.judging.active_time import credit_page
from annotation.judging.consent import accept_consent, consent_due
from annotation.judging.controls import controls
from annotation.judging.overview import (
    answered_and_flagged,
    next_batch,
    review_row,
    reviewable,
    work_of,
)
from annotation.judging.practice import practice_of
from annotation.models import Worker
from annotation.onboarding.consent import latest_consent
from annotation.studies.batches import hand_in
from nlpgen_site.access import View, account_of, crowd_too


def batch_page(view: View) -> View:
    """Someone who was replaced is told so, and told what their browser could not send."""

    @wraps(view)
    def explained(request: HttpRequest, pk: int) -> HttpResponseBase:
        try:
            return view(request, pk)
        except Http404:
            return render(request, "judging/not_yours.html", status=404)

    return explained


@crowd_too
@never_cache
def batch_list(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    if worker := Worker.objects.filter(pk__in=account.proven[-1:]).first():
        return redirect(worker)
    work = work_of(account)
    return render(request, "judging/batches.html", {"work": work, "next": next_batch(work)})


@crowd_too
@never_cache
@batch_page
def start(request: HttpRequest, pk: int) -> HttpResponse:
    batch = own_batch(account_of(request), pk)
    held = hold_up(batch)
    if held and held.obstacle is Obstacle.CONSENT:
        return redirect("batch_consent", pk)
    is_practising = held is not None and held.obstacle is Obstacle.PRACTICE
    if not held or is_practising:
        credit_page(batch.participant)
    module = batch.study.scheme.module(batch.module)
    is_worker = is_practising and batch.participant.account.is_crowd
    context = {
        "batch": batch,
        "module": module,
        "held": None if is_practising else held,
        "is_practising": is_practising,
        "practice": practice_of(batch) if batch.study.asks_practice else None,
        "tries": batch.participant.worker.crowd.practice_tries if is_worker else None,
        "controls": controls(module, batch.protocol, batch.study.scheme),
    }
    return render(request, "judging/start.html", context)


@crowd_too
@never_cache
def consent(request: HttpRequest, pk: int) -> HttpResponse:
    batch = own_batch(account_of(request), pk)
    if request.method == "POST":
        batch.study.refuse_if_closed()
        accept_consent(batch.participant, request.POST.get("version", ""))
        return redirect(batch)
    due = consent_due(batch.participant)
    text = due or latest_consent(batch.study)
    if text is None:
        return redirect(batch)
    return render(request, "judging/consent.html", {"batch": batch, "text": text, "is_due": due})


@crowd_too
@never_cache
@batch_page
def review(request: HttpRequest, pk: int) -> HttpResponse:
    batch = own_batch(account_of(request), pk)
    if hold_up(batch):
        return redirect(batch)
    credit_page(batch.participant)
    module = batch.study.scheme.module(batch.module)
    only_flagged = "flagged" in request.GET
    page = Paginator(reviewable(batch, only_flagged), 200).get_page(request.GET.get("page"))
    answered, flagged = answered_and_flagged(batch)
    context = {
        "batch": batch,
        "module": module,
        "page": page,
        "rows": [review_row(module, seat) for seat in page],
        "only_flagged": only_flagged,
        "flagged": flagged,
        "left": batch.size - batch.answered,
        "answered": answered,
    }
    return render(request, "judging/review.html", context)


@crowd_too
@require_POST
@batch_page
def hand_batch_in(request: HttpRequest, pk: int) -> HttpResponse:
    batch = own_batch(account_of(request), pk)
    hand_in(batch)
    credit_page(batch.participant)
    title = batch.study.scheme.module(batch.module).title
    messages.success(request, f"You handed in “{title}”. Thank you.")
    if batch.participant.account.is_crowd:
        return redirect("crowd_share", batch.participant_id)
    return redirect("batches")
