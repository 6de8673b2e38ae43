"""Agreement on fragments, between the groups that the PI chooses."""

from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotation.models import Study
from annotation.reports.fragment_tables import fragment_tables, marked_fragment_tables
from annotation.stats.fragments.figures import MODEL, Groups, fragment_figures
from annotation.stats.study import StudyFigures
from annotation.views.reports.pages import with_figures
from nlpgen_site.errors import Refusal
from pipeline.latex import Table, latex_table
from pipeline.tables import csv_response

MOST_ROWS, MOST_COLUMNS = 80, 20


@with_figures
def fragments(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    groups, problem = _groups(request), ""
    try:
        measured = fragment_figures(figures, groups)
    except Refusal as refusal:
        measured, problem = fragment_figures(figures), str(refusal)
    if not measured:
        raise Http404
    annotators = list(dict.fromkeys(who for found in measured for who in found.annotators))
    context = {
        "study": study,
        "figures": figures,
        "groups": groups,
        "problem": problem,
        "query": "" if problem else request.GET.urlencode(),
        "annotators": annotators,
        "has_people": bool(set(annotators) - {MODEL}),
        "modules": [
            (
                found.module,
                [(title, *_cut(table)) for title, table in fragment_tables(found).items()],
            )
            for found in measured
        ],
    }
    return render(request, "reports/fragments.html", context)


@with_figures
def download(
    request: HttpRequest, study: Study, figures: StudyFigures, name: str, format: str
) -> HttpResponseBase:
    tables = {table.name: table for table in marked_fragment_tables(figures, _groups(request))}
    if name not in tables or format not in ("csv", "tex"):
        raise Http404
    table = tables[name]
    if format == "csv":
        return csv_response(f"{name}.csv", table.header, filter(None, [*table.rows, table.total]))
    saved = {"Content-Disposition": f'attachment; filename="{name}.tex"'}
    return HttpResponse(latex_table(table), "application/x-tex; charset=utf-8", headers=saved)


def _cut(table: Table) -> tuple[Table, bool]:
    """With a crowd, only a corner of it fits on a page. It also tells whether it was cut."""
    rows = [row[:MOST_COLUMNS] for row in table.rows[:MOST_ROWS]]
    shown = replace(
        table, header=table.header[:MOST_COLUMNS], rows=rows, total=table.total[:MOST_COLUMNS]
    )
    return shown, len(table.rows) > MOST_ROWS or len(table.header) > MOST_COLUMNS


def _groups(request: HttpRequest) -> Groups:
    asked = request.GET
    return Groups(asked.getlist("reference"), asked.getlist("others"), "plurality" in asked)
