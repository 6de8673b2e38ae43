"""Takes in a run that another installation exported. Importing it again adds what is new."""

from pathlib import Path

from django.db import transaction

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.corpora.storing import importable, known_papers
from pipeline.engines.llm.store import store_replies
from pipeline.engines.options import model_options
from pipeline.models import Corpus, Paper, Run, Sentence
from pipeline.runs.planning import unlabelled
from pipeline.runs.results import ResultWriter
from pipeline.runs.transfer.archive import COUNTERS, PaperLine
from pipeline.runs.transfer.reading import RunArchive
from pipeline.scheme_store import store

UNFINISHED = Run.ARCHIVE_UNFINISHED


def import_run(
    path: Path,
    corpus_name: str = "",
    run_name: str = "",
    by: Account | None = None,
    progress: Progress = silent,
) -> Run:
    """Everything is checked against what is here before the run or its corpus changes."""
    archive = RunArchive(path)
    manifest = archive.manifest
    name = checked_name(run_name or manifest.name, "run")
    if manifest.engine == Run.Engine.LLM:
        model_options(manifest.settings)
    with turn_at(corpus_name or manifest.corpus, progress):
        corpus = importable(corpus_name or manifest.corpus)
        earlier = _earlier_copy(name, corpus, manifest.token)
        for number, line in enumerate(archive.papers()):
            progress(number, manifest.papers, "Checking the corpus")
            _check(archive, corpus, line)
        for number, replies in enumerate(chunked(archive.replies(), 1000)):
            progress(number * 1000, None, "Storing replies")
            store_replies(replies)
        run = _begin(archive, name, corpus, earlier, by)
        for number, line in enumerate(archive.papers()):
            progress(number, manifest.papers, "Storing the corpus")
            _store(archive, run, line)
    run.done = run.results.count()
    run.total = run.done + (0 if run.is_imported else unlabelled(run).count())
    run.state = Run.State.DONE if manifest.is_done or run.done == run.total else Run.State.PAUSED
    run.hold_up = ""
    run.save(update_fields=["done", "total", "state", "hold_up"])
    return run


def _earlier_copy(name: str, corpus: Corpus, token: str) -> Run | None:
    run = Run.objects.filter(name=name).first()
    if run and (run.token != token or run.corpus_id != corpus.pk):
        raise Refusal(f"There is already another run called “{name}”. Import it under a new name.")
    if run and run.state == Run.State.RUNNING:
        raise Refusal(f"The run “{name}” is running here. Pause it first.")
    return run


def _check(archive: RunArchive, corpus: Corpus, line: PaperLine) -> None:
    name = line.paper.name
    known = known_papers(corpus, [name]).get(name)
    if len({sentence.index for sentence in line.sentences}) < len(line.sentences):
        raise Refusal(f"The archive has two sentences with one index in “{name}”.")
    for sentence in line.sentences:
        archive.votes(sentence)
        if known and (difference := known.difference(sentence.index, sentence.text)):
            raise Refusal(
                f"“{name}” is already in “{corpus}” with different text: {difference}. "
                "Import the run into another corpus."
            )


@transaction.atomic
def _begin(
    archive: RunArchive, name: str, corpus: Corpus, earlier: Run | None, by: Account | None
) -> Run:
    manifest = archive.manifest
    if corpus.pk is None:
        corpus.keywords, corpus.cluster = manifest.keywords, manifest.cluster
    corpus.covariates = list(dict.fromkeys([*corpus.covariates, *manifest.covariates]))
    corpus.revision += 1
    corpus.save()
    run = earlier or Run.objects.create(
        name=name,
        corpus=corpus,
        scheme_version=store(archive.scheme),
        engine=manifest.engine,
        settings=manifest.settings,
        token=manifest.token,
    )
    run.state, run.hold_up, run.is_trial = Run.State.PAUSED, UNFINISHED, False
    run.after_retry = ""
    run.created_at = manifest.created_at
    run.settings["carried_from"] = {
        "run": manifest.name,
        "corpus": manifest.corpus,
        "url": manifest.settings.get("url", ""),
        "version": manifest.version,
        "exported_at": manifest.exported_at.isoformat(timespec="seconds"),
    }
    for counter in COUNTERS:
        setattr(run, counter, max(getattr(run, counter), getattr(manifest, counter)))
    run.save()
    run.chunks.all().delete()
    log(by, f"Imported the run “{name}”", run)
    return run


def _store(archive: RunArchive, run: Run, line: PaperLine) -> None:
    """A sentence that is already complete here keeps its answers, as a study may rest on them."""
    with transaction.atomic():
        facts = line.paper.model_dump()
        paper, _ = Paper.objects.get_or_create(
            corpus=run.corpus, name=facts["name"], defaults=facts
        )
        here = set(paper.sentences.values_list("index", flat=True))
        Sentence.objects.bulk_create(
            Sentence(paper=paper, **sentence.model_dump(exclude={"passes", "confidence"}))
            for sentence in line.sentences
            if sentence.index not in here
        )
    ids = dict(paper.sentences.values_list("index", "pk"))
    for chunk in chunked((s for s in line.sentences if s.passes is not None), 500):
        votes = {ids[sentence.index]: archive.votes(sentence) for sentence in chunk}
        stored = run.results.filter(sentence_id__in=list(votes))
        for pk, is_complete in stored.values_list("sentence_id", "is_complete"):
            if is_complete:
                del votes[pk]
        if votes:
            confidences = {ids[s.index]: s.confidence for s in chunk if s.confidence}
            ResultWriter(run).store(votes.items(), confidences=confidences)
