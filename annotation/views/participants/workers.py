"""What someone sees who follows a crowd's link."""

import secrets
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.judging.overview import next_batch, work_of
from annotation.models import Crowd, Worker
from annotation.participants.crowd import joining
from annotation.participants.crowd.joining import Barrier, TurnedAway, Visitor
from annotation.participants.crowd.progress import code_for, decline
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.worker_status import Status, status_of
from annotation.views.studies.demo import VISITING_PI
from nlpgen_site.access import PROVEN, account_of, crowd_too, public
from nlpgen_site.accounts.links import absolute_url
from nlpgen_site.errors import Refusal

STATUS_CODES = {Barrier.BUSY: 429, Barrier.UNPROVEN: 403, Barrier.TAKEN_PART: 403}


@public
@never_cache
def link(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST takes a seat, because programs fetch links to preview them."""
    crowds = Crowd.objects.exclude(state=Crowd.State.OFF).select_related("study")
    if not (crowd := crowds.filter(secret=secret).first()):
        return render(request, "participants/crowd/no_link.html", status=404)
    given = {**request.GET.dict(), **request.POST.dict()}
    typed = given.get("id", given.get("PROLIFIC_PID", ""))
    # A placeholder that Prolific did not fill in is the same for everyone, so proves nothing.
    session = "" if "%" in given.get("SESSION_ID", "") else given.get("SESSION_ID", "").strip()
    context: dict[str, Any] = {**about(crowd), "is_from_prolific": "PROLIFIC_PID" in given}
    context |= {"typed": "" if "{{" in typed else typed, "session": session}
    context["key"] = secrets.token_hex(12)
    try:
        if request.method == "POST" or context["typed"]:
            context["id"] = joining.checked_id(typed)
        if request.method == "POST":
            return _join(request, crowd, context["id"], session, context["is_from_prolific"])
        if "id" in context:
            worker = joining.worker_called(crowd, context["id"])
            if worker and worker.crowd_id == crowd.pk and worker.pk in _proven(request):
                return redirect(worker)
            context["is_returning"] = worker is not None
            if not worker:
                joining.check_open(crowd)
    except Refusal as refusal:
        context["error"] = refusal
    except TurnedAway as turned:
        context["ending"] = turned.barrier
        context["code"] = crowd.full_code if turned.barrier == Barrier.FULL else ""
        status = STATUS_CODES.get(turned.barrier, 200)
        return render(request, "participants/crowd/ending.html", context, status=status)
    status = 400 if "error" in context else 200
    return render(request, "participants/crowd/welcome.html", context, status=status)


@crowd_too
@never_cache
def share(request: HttpRequest, pk: int) -> HttpResponse:
    """Their batches while there is work, and then their code."""
    worker = _own(request, pk)
    crowd = worker.crowd
    status = status_of(worker, list(worker.participant.batches.all()))
    if status in (Status.WORKING, Status.TIMED_OUT) and not crowd.study.closed_at:
        work = [one for one in work_of(account_of(request)) if one.participant.pk == pk]
        context = {"work": work, "next": next_batch(work), "worker": worker}
        return render(request, "judging/batches.html", context)
    ending = {
        "ending": status,
        "code": code_for(crowd, status),
        "is_from_prolific": worker.is_from_prolific,
        "worker": worker,
    }
    return render(request, "participants/crowd/ending.html", ending)


@crowd_too
@require_POST
def decline_consent(request: HttpRequest, pk: int) -> HttpResponse:
    worker = _own(request, pk)
    decline(worker)
    return redirect(worker)


@crowd_too
@never_cache
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """The link's own page, for a PI who is trying a share."""
    worker = _own(request, pk)
    if VISITING_PI not in request.session:
        return redirect(worker)
    if request.method == "POST":
        return _to_work(worker)
    context = {**about(worker.crowd), "id": "preview", "is_from_prolific": True}
    return render(request, "participants/crowd/welcome.html", context)


def about(crowd: Crowd) -> dict[str, Any]:
    modules = [crowd.study.scheme.module(name) for name in crowd.modules]
    return {"crowd": crowd, "modules": modules}


def sign_in_as(request: HttpRequest, worker: Worker) -> None:
    """Signing in as another account empties the session, and with it what was proven."""
    auth.login(request, worker.participant.account)
    request.session[PROVEN] = [*(pk for pk in _proven(request) if pk != worker.pk), worker.pk]


def _join(
    request: HttpRequest, crowd: Crowd, crowd_id: str, session: str, is_from_prolific: bool
) -> HttpResponse:
    # It comes with the form, so that a second click on the button finds the same share.
    made_up = "" if session else request.POST.get("key", "")
    visitor = Visitor(crowd_id, session or made_up, is_from_prolific, _proven(request))
    worker = joining.join(crowd, visitor, on_joining=partial(sign_in_as, request))
    if _proven(request)[-1:] != [worker.pk]:
        sign_in_as(request, worker)
    if made_up and worker.pk not in visitor.proven:
        query = urlencode({"id": crowd_id, "SESSION_ID": made_up})
        address = f"{absolute_url(crowd.path, request)}?{query}"
        messages.info(request, f"To go on in another browser, keep this private address: {address}")
    return _to_work(worker)


def _to_work(worker: Worker) -> HttpResponse:
    # Batches are made in the order in which they open.
    first = worker.participant.batches.filter(handed_in_at=None).order_by("pk").first()
    return redirect(worker if worker.participant.has_left or not first else first)


def _proven(request: HttpRequest) -> list[int]:
    return request.session.get(PROVEN, []) if request.user.is_authenticated else []


def _own(request: HttpRequest, pk: int) -> Worker:
    account = account_of(request)
    if pk not in account.proven:
        raise Http404
    workers = Worker.objects.select_related("participant__study", "crowd__study")
    worker = get_object_or_404(workers, pk=pk, participant__account=account)
    lapse_overdue(worker.crowd.study)
    return worker
