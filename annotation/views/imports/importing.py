"""Uploading judgements: to a study, or to make one."""

from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.imports.files import is_bundle
from annotation.imports.jobs import import_job
from annotation.imports.judgement_table import OPTIONAL, REQUIRED
from annotation.imports.summary import OnConflict
from annotation.imports.workbooks.reading import open_workbook
from annotation.models import Study
from annotation.studies.sampling import unused_study_name
from annotation.views.exports.exporting import recent_jobs
from annotation.views.forms import UploadForm
from annotation.views.imports.forms import NewStudyForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.encodings import reading_as
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import jobs_of, start_job
from nlpgen_site.uploads import files_in, keep_uploads
from pipeline.views.imports.mapping import Columns, start_import


@pi_only
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_on(form):
            study.refuse_if_closed()
            return _start(request, form, study.name, study_id=pk)
    context = {"study": study, "upload": form, "jobs": recent_jobs(study, import_job)}
    return render(request, "imports/judgements.html", context)


@pi_only
def import_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST, request.FILES) if request.method == "POST" else NewStudyForm()
    if form.is_valid():
        with refusals_on(form):
            name = unused_study_name(form.cleaned_data["name"])
            return _start(request, form, name, name=name, run=form.cleaned_data["run"].name)
    has_runs = form.fields["run"].queryset.exists()  # type: ignore[attr-defined]
    return render(request, "imports/import_study.html", {"form": form, "has_runs": has_runs})


@pi_only
@require_POST
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    """Imports the same files again, now that the PI has chosen whose answers stand."""
    tried = get_object_or_404(jobs_of(import_job), pk=pk)
    choice = OnConflict.OVERWRITE if "overwrite" in request.POST else OnConflict.KEEP
    arguments = tried.arguments | {"on_conflict": choice, "by_id": request.user.pk}
    return redirect(start_job(tried.title, import_job, account_of(request), **arguments))


def _start(request: HttpRequest, form: UploadForm, study: str, **target: Any) -> HttpResponse:
    folder = keep_uploads(form.cleaned_data["uploads"])
    with reading_as(encoding := form.cleaned_data["encoding"]):
        columns = _columns(files_in(folder))
    return start_import(
        request,
        f"Import judgements into “{study}”",
        import_job,
        columns,
        encoding=encoding,
        uploads=str(folder),
        by_id=request.user.pk,
        simulated=form.cleaned_data["simulated"],
        **target,
    )


def _columns(paths: list[Path]) -> Columns | None:
    """Only a lone table can have its columns matched by hand."""
    if len(paths) != 1 or is_bundle(paths[0]) or open_workbook(paths[0]):
        return None
    return Columns(str(paths[0]), REQUIRED, optional=OPTIONAL)
