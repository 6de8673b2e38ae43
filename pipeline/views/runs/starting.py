from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import start_job
from nlpgen_site.uploads import keep_uploads
from pipeline.engines.options import as_asked
from pipeline.imports.tables.sheets import own_scheme
from pipeline.models import Corpus, Run
from pipeline.runs.creating import create_run, free_name
from pipeline.runs.jobs import import_job
from pipeline.scheme_store import current_version, scheme_names
from pipeline.views.runs.forms import ImportForm, RunForm, offered_corpora


@pi_only
def new_run(request: HttpRequest) -> HttpResponse:
    """With `?like=`, it starts from another run's settings, and from its key if none is typed."""
    like = request.GET.get("like", "")
    source = Run.objects.filter(pk=like).first() if like.isdecimal() and len(like) < 10 else None
    chosen = {
        name: request.GET[name]
        for name in ("corpus", "scheme", "engine", "trained_model")
        if name in request.GET
    }
    usual = _settings_of(source) if source else _usual_for(chosen.get("corpus", ""))
    form = RunForm(request.POST or None, usual | chosen, like=source)
    if form.is_valid():
        with refusals_on(form):
            given, options = form.cleaned_data, form.options()
            run = create_run(
                given["name"],
                given["corpus"],
                given["scheme"],
                given["engine"],
                options=options,
                key=given["key"],
                every_sentence=given["every_sentence"],
                trial="trial" in request.POST,
                queued=True,
                by=account_of(request),
            )
            return redirect(run)
    context = {
        "form": form,
        "has_corpora": offered_corpora().exists(),
        "outdated": source if source and not _has_current_scheme(source) else None,
    }
    return render(request, "runs/new.html", context)


@pi_only
def import_run(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "runs/import.html", {"form": form})
    given, by = form.cleaned_data, account_of(request)
    upload = keep_uploads([given["file"]]).name
    names = {"corpus": given["corpus"], "name": given["name"]}
    return redirect(start_job("Import a run", import_job, by, upload=upload, by_id=by.pk, **names))


def _usual_for(corpus: str) -> dict[str, Any]:
    """The default scheme is for papers, so texts start from their last one, or their own."""
    is_id = corpus.isdecimal() and len(corpus) < 10
    found = (Corpus.objects.filter(pk=int(corpus)) if is_id else offered_corpora()).first()
    if not found or not found.holds_texts:
        return {}
    if last := found.runs.order_by("pk").last():
        return {"scheme": last.scheme.name} | ({} if last.scheme.rules else {"engine": "llm"})
    return {"scheme": own, "engine": "llm"} if (own := own_scheme(found)) else {}


def _has_current_scheme(run: Run) -> bool:
    name = run.scheme.name
    return name in scheme_names() and current_version(name) == run.scheme_version


def _settings_of(run: Run) -> dict[str, Any]:
    return as_asked(run.settings) | {
        "name": free_name(run.name) if run.is_trial else "",
        "corpus": run.corpus_id,
        "scheme": run.scheme.name,
        "engine": run.engine,
        "trained_model": run.settings.get("model"),
        "every_sentence": bool(run.scheme.sections) and not run.settings.get("sections"),
    }
