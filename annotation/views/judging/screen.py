from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from annotation.judging.access import hold_up, own_batch
from annotation.judging.active_time import credit_page
from annotation.judging.controls import controls
from annotation.judging.next_items import paper_around
from annotation.judging.sync import SyncRequest, sync
from annotation.models import Study
from annotation.views.judging.batches import batch_page
from nlpgen_site.access import account_of, crowd_too


@crowd_too
@never_cache
@ensure_csrf_cookie
@batch_page
def judge(request: HttpRequest, pk: int) -> HttpResponse:
    account = account_of(request)
    batch = own_batch(account, pk)
    number = request.GET.get("item", "")[:9]
    at = int(number) - 1 if number.isdecimal() and 0 < int(number) <= batch.size else None
    opening = SyncRequest() if at is None else SyncRequest(after=at, want=[at])
    first = sync(account, pk, opening)
    if "stop" in first:
        return redirect(batch)
    credit_page(batch.participant, next_times_itself=True)
    module = batch.study.scheme.module(batch.module)
    shown = controls(module, batch.protocol, batch.study.scheme)
    context = {
        "batch": batch,
        "module": module,
        "controls": shown,
        "config": {"controls": shown, "at": at, "first": first},
    }
    return render(request, "judging/judge.html", context)


@crowd_too
@require_POST
def exchange(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        sent = SyncRequest.model_validate_json(request.body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the request"
        return JsonResponse({"error": f"{where}: {first['msg']}."}, status=400)
    return JsonResponse(sync(account_of(request), pk, sent))


@crowd_too
@never_cache
def paper(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    batch = own_batch(account_of(request), pk)
    if batch.study.design != Study.Design.PAPERS or hold_up(batch):
        raise Http404
    return JsonResponse({"sentences": paper_around(get_object_or_404(batch.assignments, key=key))})
