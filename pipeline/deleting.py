"""Putting a corpus away: deleted if no study uses it, or else archived."""

from collections.abc import Iterable

from django.db import transaction
from django.urls import reverse

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.models import Corpus, Paper
from pipeline.runs.deleting import delete_run

PAPERS_A_TRANSACTION = 10


def check_unused(corpus: Corpus) -> None:
    if studies := ", ".join(f"“{study}”" for study in corpus.studies.order_by("name")):
        raise Refusal(f"The corpus “{corpus}” is used by {studies}. Archive it instead.")
    if study := getattr(corpus, "trials_of", None):
        raise Refusal(
            f"The corpus “{corpus}” holds the catch trials of “{study}”, and goes with it."
        )


def delete_corpus(corpus: Corpus, by: Account | None, progress: Progress = silent) -> None:
    """With its runs. It goes a few papers at a time, so that annotators are not kept waiting."""
    with turn_at(corpus.name, progress):
        with transaction.atomic():
            check_unused(corpus)
            # If this is interrupted, what is left is out of the way and can be deleted again.
            Corpus.objects.filter(pk=corpus.pk).update(is_archived=True)
        for run in corpus.runs.all():
            delete_run(run, by)
        delete_papers(corpus.papers.values_list("pk", flat=True), progress)
        with transaction.atomic():
            log(by, f"Deleted the corpus “{corpus}”", corpus)
            Corpus.objects.filter(pk=corpus.pk).delete()


def delete_papers(paper_ids: Iterable[int], progress: Progress = silent) -> None:
    ids = list(paper_ids)
    for number, chunk in enumerate(chunked(ids, PAPERS_A_TRANSACTION)):
        progress(number * PAPERS_A_TRANSACTION, len(ids), "papers")
        Paper.objects.filter(pk__in=chunk).only("pk").delete()


def set_archived(corpus: Corpus, is_archived: bool, by: Account | None) -> None:
    with transaction.atomic():
        corpus.is_archived = is_archived
        corpus.save(update_fields=["is_archived"])
        log(by, f"{'Archived' if is_archived else 'Restored'} the corpus “{corpus}”", corpus)


def deletion_job(progress: Progress, corpus_id: int, by_id: int) -> Outcome:
    if corpus := Corpus.objects.filter(pk=corpus_id).first():
        delete_corpus(corpus, starter(by_id), progress)
    return Outcome("The corpus is deleted.", reverse("corpora"), "Back to the corpora")
