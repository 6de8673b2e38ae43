"""Checking a draft: a corpus of one paper and a run over it, both kept out of the way."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from django.db import transaction
from django.urls import reverse

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, start_job
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads, files_in, kept_uploads
from pipeline.browsing.pasted import Pasted
from pipeline.corpora.locks import turn_at
from pipeline.corpora.selection import sentences_taken
from pipeline.deleting import delete_corpus
from pipeline.engines.options import ModelOptions
from pipeline.imports.papers import add_paper
from pipeline.models import Corpus, Draft, Run
from pipeline.models.runs import new_token
from pipeline.readers.source import Source
from pipeline.readers.sources import find_sources
from pipeline.runs.creating import chosen_version, engine_settings
from pipeline.runs.keys import keep_key


def start_draft(
    title: str,
    upload: Path,
    scheme_name: str,
    engine: str,
    *,
    options: ModelOptions,
    key: str,
    every_sentence: bool,
    by: Account,
    is_pasted: bool = False,
    encoding: str = "",
) -> Draft:
    """`upload` is a folder from `keep_uploads`. The engine is checked before any text is read."""
    try:
        version, trained = chosen_version(scheme_name, engine, options)
        if version.scheme.fields:
            raise Refusal(f"The scheme {scheme_name} reads a table’s fields, which a draft lacks.")
        settings = engine_settings(version.scheme, engine, options, key, trained)
    except Refusal:
        discard_uploads(upload)
        raise
    name = f"Draft {new_token()[:8]}"
    with transaction.atomic():
        corpus = Corpus.objects.create(name=name, is_archived=True)
        run = Run.objects.create(
            name=name,
            corpus=corpus,
            scheme_version=version,
            engine=engine,
            settings={"sections": [] if every_sentence else version.scheme.sections, **settings},
            state=Run.State.PAUSED,
            is_archived=True,
            is_queued=True,
        )
        if engine == Run.Engine.LLM:
            keep_key(run, options.url, key)
        arguments = {"upload": upload.name, "is_pasted": is_pasted, "encoding": encoding}
        job = start_job(f"Read the draft “{title}”", reading_job, by, name=name, **arguments)
        return Draft.objects.create(title=title, corpus=corpus, run=run, reading=job)


def reading_job(progress: Progress, name: str, upload: str, is_pasted: bool = False) -> Outcome:
    outcome = Outcome("The draft is read.", url_label="Open it")
    with turn_at(name, progress):
        if (draft := Draft.objects.filter(corpus__name=name).first()) is None:
            raise Refusal("The draft has been deleted.")
        if not draft.corpus.papers.exists():
            progress(0, None, "Reading the draft")
            folder = kept_uploads(upload)
            source = _pasted(folder) if is_pasted else _only_paper(folder)
            add_paper(draft.corpus, source)
            outcome.warnings += source.notes if isinstance(source, Pasted) else ()
            discard_uploads(folder)
        _let_run(draft)
    outcome.url = reverse("draft", args=[draft.pk])
    return outcome


def delete_draft(draft: Draft, by: Account) -> None:
    job = draft.reading
    delete_corpus(draft.corpus, by)
    if job:
        with suppress(Refusal):
            discard_uploads(kept_uploads(job.arguments["upload"]))


def _pasted(folder: Path) -> Source:
    return Pasted("The pasted text", files_in(folder)[0], "pasted")


def _only_paper(folder: Path) -> Source:
    found = list(islice(find_sources(files_in(folder)), 2))
    if len(found) != 1 or found[0].is_table:
        raise Refusal("A draft is one paper. Import a table or several papers as a corpus instead.")
    return found[0]


@transaction.atomic
def _let_run(draft: Draft) -> None:
    """Its author can see what was read badly, so a draft is never left in quarantine."""
    run, paper = draft.run, draft.corpus.papers.get()
    if run.total:
        return
    draft.doubt = paper.quarantine_reason
    draft.save(update_fields=["doubt"])
    draft.corpus.papers.update(quarantine_reason="")
    if not sentences_taken(draft.corpus, run.settings["sections"]).exists():
        run.settings["sections"] = []
    run.total = sentences_taken(draft.corpus, run.settings["sections"]).count()
    run.state = Run.State.RUNNING
    run.save(update_fields=["settings", "total", "state"])
