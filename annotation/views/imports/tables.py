"""From a researcher's table to a corpus, runs and a study, with no file to edit."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.imports.table_jobs import import_table_job, start_table_job
from annotation.views.imports.table_form import TableForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import jobs_of, start_job
from nlpgen_site.models import Job
from nlpgen_site.uploads import encoding_field, files_in, keep_uploads, kept_uploads
from pipeline.imports.tables.jobs import survey_from, survey_job, survey_job_of
from pipeline.imports.tables.sheets import Target, target_of
from pipeline.models import Corpus, Run


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Your table", help_text="CSV, TSV, .xlsx, Parquet, JSON Lines or a JSON list."
    )
    encoding = encoding_field()


@pi_only
def upload(request: HttpRequest) -> HttpResponse:
    """With `?corpus=`, the table is a sheet of labels for that corpus's texts."""
    target = _target(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, encoding = form.cleaned_data["file"], form.cleaned_data["encoding"]
        arguments = {"upload": keep_uploads([file]).name, "then": request.GET.urlencode()}
        by = account_of(request)
        return redirect(start_job(f"Read {file}", survey_job, by, encoding=encoding, **arguments))
    context: dict[str, Any] = {"form": form, "target": target}
    if target:
        context["runs"] = target.corpus.runs.filter(is_archived=False).order_by("pk")
        context["example"] = target.corpus.papers.order_by("pk").first()
    return render(request, "imports/table_upload.html", context)


@pi_only
def describe(request: HttpRequest, upload: str) -> HttpResponse:
    # A second click, or the Back button, must not import the table twice.
    imports = jobs_of(import_table_job).filter(arguments__upload=upload)
    if started := imports.exclude(state=Job.State.FAILED).first():
        return redirect(started)
    reading = survey_job_of(upload)
    if reading.state != Job.State.DONE:
        return redirect(reading)
    [path], target = files_in(kept_uploads(upload)), _target(request)
    is_sent = request.method == "POST" and not {"add", "remove"} & request.POST.keys()
    is_sent &= "HX-Request" not in request.headers
    typed, is_unlabelled = request.POST.dict(), "unlabelled" in request.GET
    form = TableForm(survey_from(reading), path, target, typed, is_sent, is_unlabelled)
    if form.is_valid():
        with refusals_on(form):
            encoding = reading.arguments["encoding"]
            job = start_table_job(upload, encoding, form.plan(), target, account_of(request))
            return redirect(job)
    return render(request, "imports/table_columns.html", {"form": form, "file": path.name})


def _target(request: HttpRequest) -> Target | None:
    corpus, run = (request.GET.get(name, "")[:9] for name in ("corpus", "run"))
    if not corpus.isdecimal():
        return None
    chosen = get_object_or_404(Run, pk=run) if run.isdecimal() else None
    return target_of(get_object_or_404(Corpus, pk=corpus), chosen, request.GET.get("scheme", ""))
