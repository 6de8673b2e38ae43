"""The Export tab, and what can be had from it."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.exports.jobs import export_job, file_name
from annotation.exports.judgements import judgement_sheets
from annotation.exports.layout import Options
from annotation.exports.publication import PublicationForm, on_offer, publication_of, remember
from annotation.imports.jobs import workbooks_job
from annotation.imports.workbooks.exporting import cautions_about, unfinished_batches
from annotation.models import Assignment, Batch, Study
from annotation.reports.loading import tables_of
from annotation.reports.reporting import report_as_data, report_as_text
from annotation.stats.study import StudyFigures
from annotation.studies.blindness import waiting_on
from annotation.views.reports.pages import with_figures
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.jobs import Outcome, jobs_of, start_job
from nlpgen_site.models import Job
from pipeline.models import Run
from pipeline.tables import csv_response

RECENT_JOBS = 5
MOST_CHECKED = 200
"""Each batch takes a few queries, so beyond this many only the job checks them."""


class ExportForm(forms.Form):
    names = forms.BooleanField(label="Give annotators’ names, not pseudonyms", required=False)
    comments = forms.BooleanField(
        label="Include comments and the notes on rulings",
        help_text="They go out as written, and may say who wrote them.",
        required=False,
    )
    reasoning = forms.BooleanField(
        label="Include the model’s reasoning for the whole run",
        help_text="It can run to gigabytes. The sample always has its reasoning.",
        required=False,
    )
    run = forms.ChoiceField(
        label="Add the labels of an improved run",
        help_text="They are scored with this study’s own weights.",
        required=False,
    )

    def __init__(self, *args: Any, study: Study | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        runs = (
            study.corpus.runs.filter(state=Run.State.DONE).exclude(studies=study) if study else ()
        )
        others = sorted((run.name, run.name) for run in runs)
        field: Any = self.fields["run"]
        field.choices = [("", "None"), *others]
        if not others:
            del self.fields["run"]


@pi_only
def export(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    if request.method != "POST":
        return export_tab(request, study)
    form, details = ExportForm(request.POST, study=study), PublicationForm(request.POST)
    if not (form.is_valid() and details.is_valid()):
        return export_tab(request, study, form, details)
    remember(study, request.POST)
    by, title = account_of(request), f"Export the audited set of “{study}”"
    job = start_job(title, export_job, by, study_id=pk, options=form.cleaned_data, by_id=by.pk)
    return redirect(job)


def recent_jobs(study: Study, *works: Callable[..., Outcome]) -> QuerySet[Job]:
    jobs = jobs_of(*works).filter(arguments__study_id=study.pk)
    return jobs.defer("outcome").order_by("-pk")[:RECENT_JOBS]


def export_tab(
    request: HttpRequest,
    study: Study,
    form: ExportForm | None = None,
    details: PublicationForm | None = None,
) -> HttpResponse:
    form, unfinished = form or ExportForm(study=study), unfinished_batches(study)
    offer = on_offer(study)
    known = publication_of(offer.study if offer else study)
    if study.run is None:
        del form.fields["reasoning"]
    ready = Counter(unfinished.values_list("participant__account__username", flat=True))
    count, sendable = ready.total(), []
    if count <= MOST_CHECKED:
        sendable = [batch for batch in unfinished if not waiting_on(batch)]
        ready = Counter(str(batch.participant) for batch in sendable)
    working = Batch.objects.filter(participant__study=study, participant__has_left=False)
    context = {
        "study": study,
        "form": form,
        "details": details or PublicationForm(initial=known.model_dump()),
        "offer": offer,
        "has_conclusions": study.conclusions.exists(),
        "unanswered": Assignment.objects.filter(
            batch__in=working, is_answered=False, is_lapsed=False
        ).count(),
        "has_annotators": study.participants.real().exists(),
        "ready": sorted(ready.items()),
        "ready_count": ready.total(),
        "cautions": cautions_about(sendable),
        "waiting_count": count - ready.total(),
        "is_unchecked": count > MOST_CHECKED,
        "jobs": recent_jobs(study, export_job, workbooks_job),
    }
    return render(request, "exports/export.html", context)


@pi_only
@require_POST
def workbooks(request: HttpRequest, pk: int) -> HttpResponse:
    study, by = get_object_or_404(Study, pk=pk), account_of(request)
    names = [name for name in request.POST.getlist("annotator") if name]
    title = f"Write workbooks for “{study}”"
    return redirect(start_job(title, workbooks_job, by, study_id=pk, annotators=names, by_id=by.pk))


@pi_only
def judgements(request: HttpRequest, pk: int) -> HttpResponseBase:
    """For the PI's own use, so with names and comments."""
    study = get_object_or_404(Study, pk=pk)
    sheet = judgement_sheets(study, tables_of(study), Options(names=True, comments=True))[0]
    return csv_response(file_name(study, "judgements.csv"), list(sheet.columns), sheet.rows())


@with_figures
def report_file(
    request: HttpRequest, study: Study, figures: StudyFigures, format: str
) -> HttpResponse:
    if format == "json":
        response: HttpResponse = JsonResponse(
            report_as_data(study, figures), json_dumps_params={"indent": 2}
        )
    else:
        response = HttpResponse(report_as_text(study, figures), "text/plain; charset=utf-8")
    name = file_name(study, f"report.{format}")
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response
