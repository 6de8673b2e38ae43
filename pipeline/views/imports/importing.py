"""The forms that start imports."""

from pathlib import Path

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.errors import Refusal
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import start_job
from nlpgen_site.models import Job
from pipeline.corpora.exporting import SENTENCE_COLUMNS
from pipeline.corpora.storing import importable
from pipeline.imports.jobs import labels_job, metadata_job, papers_job
from pipeline.imports.label_table import optional_columns, required_columns
from pipeline.imports.labels import Destination
from pipeline.imports.metadata import DETAILS
from pipeline.imports.pass_files import holds_pass_files
from pipeline.imports.pass_layout import PASS_FILE
from pipeline.models import Corpus
from pipeline.readers.sources import is_table
from pipeline.views.analysis.metadata import metadata_sources
from pipeline.views.imports.forms import LabelsForm, MetadataForm, PapersForm, SourceForm
from pipeline.views.imports.mapping import Columns, start_import


@pi_only
def import_papers(request: HttpRequest) -> HttpResponse:
    form = _form(PapersForm, request)
    if form.is_valid():
        with refusals_on(form):
            corpus = importable(form.cleaned_data["corpus"])
            arguments = form.job_arguments(request.user.pk)
            first, *others = arguments["paths"]
            columns = None
            if not others and Path(first).is_file() and is_table(Path(first)):
                columns = Columns(first, ["text"], SENTENCE_COLUMNS, ["id"])
            title = f"Import papers into “{corpus}”"
            return start_import(request, title, papers_job, columns, **arguments)
    return render(request, "imports/import_papers.html", {"form": form, "names": _names()})


@pi_only
def import_labels(request: HttpRequest) -> HttpResponse:
    form = _form(LabelsForm, request)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            run = Destination(importable(given["corpus"]), given["run"], given["scheme"], None).run
            if given["files"] and PASS_FILE.fullmatch(given["files"].name):
                raise Refusal("A pass file’s folder names its paper, so zip the folders first.")
            arguments = form.job_arguments(request.user.pk)
            path, scheme, columns = arguments["paths"][0], run.scheme, None
            if not holds_pass_files(Path(path)):
                required = ["text", *required_columns(scheme)]
                expected = [*SENTENCE_COLUMNS, *scheme.module_names]
                columns = Columns(path, required, expected, ["id", *optional_columns(scheme)])
            return start_import(request, f"Import “{run}”", labels_job, columns, **arguments)
    return render(request, "imports/import_labels.html", {"form": form, "names": _names()})


@pi_only
def metadata(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    form = _form(MetadataForm, request)
    if form.is_valid():
        with refusals_on(form):
            arguments = form.job_arguments(request.user.pk)
            arguments["corpus"] = corpus.name
            columns = Columns(arguments["paths"][0], ["paper"], DETAILS)
            title = f"Import metadata for “{corpus}”"
            return start_import(request, title, metadata_job, columns, **arguments)
    papers = corpus.papers.all()
    lacking = {d: Q(**{d: None if d in ("year", "citations") else ""}) for d in DETAILS}
    counts = papers.aggregate(**{f"with_{d}": Count("pk", filter=~lacking[d]) for d in DETAILS})
    has = dict(zip(DETAILS, counts.values(), strict=True))
    context = {"corpus": corpus, "form": form, "has": has, "papers": papers}
    context["sources"] = metadata_sources(corpus)
    return render(request, "imports/metadata.html", context)


@pi_only
@require_POST
def confirm_import(request: HttpRequest, pk: int) -> HttpResponse:
    """Does for real what a dry run tried."""
    tried = get_object_or_404(Job, pk=pk, arguments__dry_run=True, work__startswith="pipeline.")
    arguments = tried.arguments | {"dry_run": False, "by_id": request.user.pk}
    if not all(Path(path).exists() for path in arguments["paths"]):
        raise Refusal("These files have been imported, or are no longer kept.")
    work = import_string(tried.work)
    return redirect(start_job(tried.title, work, account_of(request), **arguments))


def _form(kind: type[SourceForm], request: HttpRequest) -> SourceForm:
    if request.method == "POST":
        return kind(request.POST, request.FILES)
    return kind(initial=request.GET.dict())


def _names() -> list[str]:
    return list(Corpus.objects.filter(is_archived=False).values_list("name", flat=True))
