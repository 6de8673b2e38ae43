from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.conclusions.estimating import estimate, remove_conclusion, save_conclusion
from annotation.models import Study
from annotation.stats.conclusions.query import Query
from annotation.stats.study import StudyFigures
from annotation.views.conclusions.forms import QueryForm, as_parameters
from annotation.views.reports.pages import study_with, with_figures
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.errors import Refusal
from pipeline.latex import latex_table
from pipeline.tables import csv_response
from pipeline.views.chart_files import CHART_TYPES, drawn_response


@with_figures
def conclusions(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    saved = [(one, as_parameters(Query(**one.query))) for one in study.conclusions.order_by("pk")]
    context: dict[str, Any] = {"study": study, "figures": figures, "saved": saved}
    try:
        form = context["form"] = QueryForm(study, figures.protocols, request.GET)
        shown = context["shown"] = estimate(study, form.query())
        context["asked"] = asked = as_parameters(shown.conclusion.query)
        context["saved_as"] = next((one for one, its in saved if its == asked), None)
    except Refusal as refusal:
        context["refusal"] = str(refusal)
    return render(request, "conclusions/page.html", context)


@with_figures
def download(
    request: HttpRequest, study: Study, figures: StudyFigures, format: str
) -> HttpResponseBase:
    from annotation.conclusions.charts import conclusion_chart

    shown = estimate(study, QueryForm(study, figures.protocols, request.GET).query())
    if format in CHART_TYPES and (chart := conclusion_chart(shown)):
        return drawn_response(request, chart, format)
    if format == "tex":
        return HttpResponse(map(latex_table, shown.tables), "text/x-tex; charset=utf-8")
    if format == "csv":
        return csv_response("conclusion.csv", *shown.rows())
    raise Http404


@with_figures
@require_POST
def save(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    try:
        query = QueryForm(study, figures.protocols, request.GET).query()
        saved = save_conclusion(study, request.POST.get("name", ""), query, account_of(request))
        messages.success(request, f"“{saved}” will go into the audited set.")
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(f"{reverse('study_conclusions', args=[study.pk])}?{request.GET.urlencode()}")


@pi_only
@require_POST
def remove(request: HttpRequest, pk: int, saved_pk: int) -> HttpResponse:
    saved = get_object_or_404(study_with(pk).conclusions, pk=saved_pk)
    remove_conclusion(saved, account_of(request))
    messages.success(request, f"“{saved}” is removed.")
    return redirect("study_conclusions", pk)
