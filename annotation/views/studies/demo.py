from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.demo.contents import demo_annotator
from annotation.demo.removing import remove_demo
from annotation.judging.overview import next_batch, work_of
from annotation.models import Crowd
from annotation.studies.previews import end_preview
from nlpgen_site.access import account_of, crowd_too, pi_only
from nlpgen_site.accounts.people import active_pis
from nlpgen_site.models import Account

VISITING_PI = "visiting_pi"


def keep_way_back(request: HttpRequest, pi: Account) -> None:
    # The hash ends the way back if the PI's password changes meanwhile.
    request.session[VISITING_PI] = [pi.pk, pi.get_session_auth_hash()]


@pi_only
@require_POST
def try_as_annotator(request: HttpRequest, protocol: str) -> HttpResponse:
    pi, annotator = account_of(request), demo_annotator(protocol)
    login(request, annotator)
    keep_way_back(request, pi)
    listed = next_batch(work_of(annotator))
    return redirect(listed.batch if listed else "batches")


@crowd_too
@require_POST
def back_to_pi(request: HttpRequest) -> HttpResponse:
    pi_id, auth_hash = request.session.get(VISITING_PI, (None, ""))
    pi = active_pis().filter(pk=pi_id).first()
    if pi is None or pi.get_session_auth_hash() != auth_hash:
        raise Http404
    tried = Crowd.objects.filter(workers__in=account_of(request).proven).first()
    login(request, pi)
    if tried:
        end_preview(tried.study)
        return redirect(tried)
    return redirect("home")


@pi_only
@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    remove_demo(account_of(request))
    messages.success(request, "The demo is removed. “nlpgen demo --again” would bring it back.")
    return redirect("home")
