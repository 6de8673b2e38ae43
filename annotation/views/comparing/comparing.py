from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotation.comparing.comparison import compare_runs
from annotation.comparing.sensitivity import sensitivity_tables
from annotation.comparing.tables import charted, comparison_rows, comparison_table, reasons
from annotation.models import Study
from annotation.reports.wording import marks
from annotation.stats.study import StudyFigures
from annotation.views.comparing.forms import CompareForm
from annotation.views.reports.pages import with_figures
from nlpgen_site.forms import refusals_on
from pipeline.latex import latex_table
from pipeline.tables import csv_response
from pipeline.views.chart_files import CHART_TYPES, drawn_response


@with_figures
def compare(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    form = CompareForm(study, request.GET)
    context: dict[str, Any] = {"study": study, "figures": figures, "form": form}
    if form.is_valid():
        with refusals_on(form):
            runs = list(form.cleaned_data["runs"])
            found = compare_runs(study, figures, runs, form.cleaned_data["against"])
            context |= {
                "comparison": found,
                "table": comparison_table(found, marks(figures)),
                "chart_height": 90 + 27 * len(charted(found)) if charted(found) else 0,
                "notes": [*reasons(found), *found.notes],
                "conclusions": list(sensitivity_tables(study, runs)),
            }
    return render(request, "comparing/compare.html", context)


@with_figures
def download(
    request: HttpRequest, study: Study, figures: StudyFigures, format: str
) -> HttpResponseBase:
    from annotation.comparing.charts import comparison_chart

    if not (form := CompareForm(study, request.GET)).is_valid():
        raise Http404
    runs = list(form.cleaned_data["runs"])
    found = compare_runs(study, figures, runs, form.cleaned_data["against"])
    if format in CHART_TYPES and (chart := comparison_chart(found, marks(figures))):
        return drawn_response(request, chart, format)
    if format == "tex":
        tables = [comparison_table(found, marks(figures)), *sensitivity_tables(study, runs)]
        return HttpResponse(map(latex_table, tables), "text/x-tex; charset=utf-8")
    if format == "csv":
        return csv_response("comparison.csv", *comparison_rows(found, marks(figures)))
    raise Http404
