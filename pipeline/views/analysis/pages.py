"""The Analysis tab of a run, and its downloads."""

from dataclasses import replace
from itertools import pairwise
from typing import TypeVar
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from nlpgen_site.access import account_of, pi_only
from pipeline.analysis.audit import audit_of
from pipeline.analysis.cache import current_findings, is_small, kept_findings
from pipeline.analysis.chart_files import chart_file, picture
from pipeline.analysis.charts.sizes import height_of
from pipeline.analysis.context import Context
from pipeline.analysis.formats import csv_table, latex_tables
from pipeline.analysis.jobs import job_for
from pipeline.analysis.pages.topics import TOPICS, topics_of
from pipeline.analysis.tables import Page, Plot, Sheet
from pipeline.models import Run
from pipeline.tables import csv_response
from pipeline.views.analysis.showing import search_url, shown
from pipeline.views.chart_files import CHART_TYPES, chart_response

Exhibit = TypeVar("Exhibit", Sheet, Plot)


@pi_only
def page(request: HttpRequest, pk: int, topic: str = "corpus") -> HttpResponse:
    run = _run(pk, topic)
    kept = current_findings(run) if is_small(run) else kept_findings(run)
    frame = {"run": run, "topics": topics_of(run, kept.findings if kept else None), "topic": topic}
    if kept is None:
        job = job_for(run, account_of(request))
        return render(request, "analysis/waiting.html", frame | {"job": job})
    study = request.GET.get("study", "")
    context, found = _narrowed(request, Context(run, kept, audit_of(run, study)), topic)
    chosen = {name: value for name, value in (("study", study), ("venue", context.venue)) if value}
    frame |= {
        "context": context,
        "page": found,
        "exhibits": [
            shown(run, this, above) | _size(context, this)
            for above, this in pairwise([None, *found.exhibits])
            if this
        ],
        "query": f"?{urlencode(chosen)}" if chosen else "",
        "study_query": f"?{urlencode({'study': study})}" if study else "",
    }
    return render(request, "analysis/page.html", frame)


@pi_only
def areas(request: HttpRequest, pk: int, topic: str, name: str) -> HttpResponse:
    """The links that lie over a chart. They come later, so that its page need not draw it."""
    run = _run(pk, topic)
    context, found = _narrowed(request, Context(run, current_findings(run)), topic)
    links = [
        (search_url(run, area.filters), area.title, [f"{side:.2%}" for side in area.box])
        for area in picture(context, _named(found.plots, name)).areas
    ]
    return render(request, "analysis/areas.html", {"links": links})


@pi_only
def download(request: HttpRequest, pk: int, topic: str, name: str, format: str) -> HttpResponseBase:
    run = _run(pk, topic)
    audit = audit_of(run, request.GET.get("study", ""))
    context, found = _narrowed(request, Context(run, current_findings(run), audit), topic)
    if format in CHART_TYPES:
        return chart_response(chart_file(context, _named(found.plots, name), format), format)
    sheet = _named(found.sheets, name)
    if format == "csv":
        return csv_response(f"{name}.csv", *csv_table(context, sheet))
    if format != "tex":
        raise Http404
    response = HttpResponse(latex_tables(context, sheet), "application/x-tex; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.tex") or ""
    return response


def _size(context: Context, exhibit: Sheet | Plot) -> dict[str, int]:
    return {"height": round(100 * height_of(context, exhibit))} if isinstance(exhibit, Plot) else {}


def _run(pk: int, topic: str) -> Run:
    if topic not in TOPICS:
        raise Http404
    return get_object_or_404(Run.objects.select_related("corpus"), pk=pk)


def _narrowed(request: HttpRequest, context: Context, topic: str) -> tuple[Context, Page]:
    """To the venue that was asked for, if the page has it."""
    whole = TOPICS[topic].page(context)
    if (venue := request.GET.get("venue")) not in whole.venues:
        return context, whole
    context = replace(context, venue=venue)
    return context, TOPICS[topic].page(context)


def _named(exhibits: list[Exhibit], name: str) -> Exhibit:
    if found := next((exhibit for exhibit in exhibits if exhibit.name == name), None):
        return found
    raise Http404
