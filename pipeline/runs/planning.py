"""Cuts what a run has left to label into chunks, and notices when nothing is left."""

import random
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from nlpgen_site.chunks import chunked
from pipeline.bulk import listed
from pipeline.corpora.selection import sentences_taken
from pipeline.models import Chunk, Result, Run, Sentence

CHUNK_SENTENCES = 100
TRIAL_SENTENCES = 20


def plan(run: Run) -> None:
    """Does nothing while chunks remain. Papers that were imported meanwhile join the run here."""
    running = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING)
    seen = running.values("revision", "is_trial", "after_retry").first()
    if seen is None or run.chunks.exists():
        return
    done = run.results.count()
    if seen["after_retry"]:
        running.filter(**seen).update(
            state=seen["after_retry"], after_retry="", hold_up="", done=done
        )
        return
    left = unlabelled(run).order_by("paper_id", "index").values_list("pk", flat=True)
    total = done + left.count()
    wanted: Iterable[int] = left.iterator()
    if seen["is_trial"] and run.trial_sentences:
        wanted = left.filter(pk__in=listed(run.trial_sentences))
    elif seen["is_trial"]:
        count = max(0, min(TRIAL_SENTENCES, total) - done)
        places = set(random.Random(0).sample(range(total - done), count))
        wanted = (pk for place, pk in enumerate(wanted) if place in places)
    chunks = chunks_of(run, wanted)
    with transaction.atomic():
        # Of several workers that planned at once, one gets through.
        if not running.filter(**seen).update(revision=F("revision") + 1, total=total, done=done):
            return
        if chunks:
            Chunk.objects.bulk_create(chunks, batch_size=500)
        elif done < total:
            running.update(state=Run.State.PAUSED, hold_up="")
        else:
            running.update(state=Run.State.DONE, hold_up="", is_trial=False)


def chunks_of(run: Run, sentence_ids: Iterable[int]) -> list[Chunk]:
    return [
        Chunk(run_id=run.pk, sentence_ids=" ".join(map(str, ids)))
        for ids in chunked(sentence_ids, CHUNK_SENTENCES)
    ]


def is_mid_trial(run: Run) -> bool:
    return run.is_trial and run.done < trial_size(run)


def trial_size(run: Run) -> int:
    return min(run.total, len(run.trial_sentences or ()) or TRIAL_SENTENCES)


def unlabelled(run: Run) -> QuerySet[Sentence]:
    labelled = Result.objects.filter(run=run, sentence=OuterRef("pk"))
    sections = run.settings.get("sections", run.scheme.sections)
    return sentences_taken(run.corpus, sections).filter(~Exists(labelled))
