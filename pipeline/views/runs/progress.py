from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRefresh

from nlpgen_site.access import pi_only
from pipeline.browsing.tags import count_further
from pipeline.engines.llm.adapting import adaptations
from pipeline.models import Run
from pipeline.runs.claims import held_chunks
from pipeline.runs.exporting import label_header, label_rows
from pipeline.runs.jobs import file_stem
from pipeline.runs.planning import is_mid_trial, trial_size
from pipeline.runs.status import status_of
from pipeline.runs.trials import project, trial_transcripts
from pipeline.runs.waiting import wait_of
from pipeline.tables import csv_response

RUNS_A_PAGE = 50


@pi_only
def run_list(request: HttpRequest) -> HttpResponse:
    shows_archived = "archived" in request.GET
    listed = Run.objects.filter(draft=None)
    runs = listed.filter(is_archived=shows_archived).select_related("corpus").order_by("-pk")
    page = Paginator(runs, RUNS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "shows_archived": shows_archived,
        "archived": listed.filter(is_archived=True).count(),
        "is_live": any(run.state == Run.State.RUNNING for run in page),
    }
    return render(request, "runs/list.html", context)


@pi_only
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("corpus"), pk=pk)
    if "HX-Request" not in request.headers:
        return render(request, "runs/overview.html", status_context(run) | _tags(run))
    if "tags" in request.GET:
        return render(request, "runs/tags.html", {"run": run} | _tags(run))
    if run.state != Run.State.RUNNING:
        return HttpResponseClientRefresh()
    return render(request, "runs/status.html", status_context(run))


@pi_only
def labels(request: HttpRequest, pk: int) -> HttpResponseBase:
    run = get_object_or_404(Run, pk=pk)
    return csv_response(f"{file_stem(run)}-labels.csv", label_header(run), label_rows(run))


def _tags(run: Run) -> dict[str, Any]:
    if not (modules := [module for module in run.scheme.modules if module.dimensions]):
        return {}
    tally = count_further(run)
    tags = [
        (m, tally.fragments[m.name], [(d, tally.shares(m, d)) for d in m.dimensions])
        for m in modules
    ]
    return {"tally": tally, "tags": tags}


def status_context(run: Run) -> dict[str, Any]:
    context = {"run": run, "status": status_of(run), "adaptations": adaptations(run.settings)}
    if is_mid_trial(run):
        context |= {"is_mid_trial": True, "goal": trial_size(run)}
    if run.state == Run.State.RUNNING:
        context["is_held"] = held_chunks().filter(run=run).exists()
        context["wait"] = wait_of(run)
    elif run.is_trial:
        context["transcripts"] = tried = trial_transcripts(run)
        context["projection"] = project(run, tried)
    return context
