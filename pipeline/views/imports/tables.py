"""From a table of a model's labels to a run that can be sampled, with no file to edit."""

from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.models import Job
from nlpgen_site.uploads import discard_uploads, files_in, keep_uploads, kept_uploads
from pipeline.imports.tables.columns import Survey, survey
from pipeline.imports.tables.jobs import start_table_job
from pipeline.imports.tables.question import unused
from pipeline.views.imports.table_form import (
    QuestionForm,
    TableForm,
    names_taken,
    with_likely_answers,
)


@pi_only
def upload(request: HttpRequest) -> HttpResponse:
    form = TableForm(request.POST, request.FILES) if request.method == "POST" else TableForm()
    if form.is_valid():
        folder = keep_uploads([form.cleaned_data["file"]])
        with refusals_on(form):
            encoding = form.cleaned_data["encoding"]
            for note in survey(files_in(folder)[0], encoding).notes:
                messages.warning(request, note)
            request.session[f"encoding:{folder.name}"] = encoding
            return redirect("describe_table", folder.name)
        discard_uploads(folder)
    return render(request, "imports/table_upload.html", {"form": form})


@pi_only
def describe(request: HttpRequest, upload: str) -> HttpResponse:
    # A second click, or the Back button, must not import the table twice.
    if started := Job.objects.filter(arguments__upload=upload).exclude(state="failed").first():
        return redirect(started)
    path = files_in(kept_uploads(upload))[0]
    found = survey(path, request.session.get(f"encoding:{upload}", ""))
    typed = request.POST.dict() if request.method == "POST" else _suggested(path, found)
    if request.method != "POST" or request.headers.get("HX-Trigger") == "labels":
        typed = with_likely_answers(found, typed)
    is_sent = request.method == "POST" and "HX-Request" not in request.headers
    form = QuestionForm(found, typed, is_sent)
    if form.is_valid():
        with refusals_on(form):
            return redirect(_start(request, upload, form))
    context = {
        "form": form,
        "file": path.name,
        "headings": list(form.survey.columns),
        "rows": [list(row.values()) for row in form.survey.first_rows],
        "readings": [(r, None if r.answer else form[r.field]) for r in form.readings],
        "unlabelled": form.survey.size - form.labels.filled,
        "example": _example(form),
    }
    return render(request, "imports/table_columns.html", context)


def _suggested(path: Path, found: Survey) -> dict[str, str]:
    name = " ".join(path.stem.replace("_", " ").split())[:100] or "Audit"
    return found.likely_columns() | {"name": unused(name, names_taken())}


def _example(form: QuestionForm) -> dict[str, Any]:
    row = form.survey.first_rows[0]
    cells = {role: row.get(form.typed.get(role, ""), "") for role in ("text", "label", "reasoning")}
    answer = form.read_as().get(cells["label"], cells["label"])
    return cells | {"answer": answer, "meaning": form.meanings.get(answer, "")}


def _start(request: HttpRequest, upload: str, form: QuestionForm) -> Job:
    return start_table_job(
        form.as_question(),
        account_of(request),
        upload=upload,
        columns=form.columns(),
        model=form.cleaned_data["model"],
        encoding=request.session.get(f"encoding:{upload}", ""),
    )
