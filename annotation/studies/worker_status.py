"""Where a crowd's workers stand. The clock decides, whether or not their seats have lapsed yet."""

from collections import defaultdict
from collections.abc import Collection

from django.db import models
from django.utils import timezone

from annotation.models import Batch, Study, Worker


class Status(models.TextChoices):
    WORKING = "working", "Working"
    TIMED_OUT = "timed_out", "Timed out"
    COMPLETED = "completed", "Completed"
    DECLINED = "declined", "Declined consent"
    FAILED = "failed", "Failed practice"
    REMOVED = "removed", "Left"
    CUT_SHORT = "cut_short", "Study closed"


def status_of(worker: Worker, batches: Collection[Batch]) -> Status:
    if worker.stop:
        return Status(worker.stop)
    person = worker.participant
    # Handing someone's work on leaves them only the batches that they had finished.
    if batches and all(batch.handed_in_at for batch in batches) and not person.seats_given_up:
        return Status.COMPLETED
    if person.has_left:
        return Status.REMOVED
    closed_at = person.study.closed_at
    if worker.deadline <= (closed_at or timezone.now()):
        return Status.TIMED_OUT
    return Status.CUT_SHORT if closed_at else Status.WORKING


def batches_by_worker(study: Study) -> dict[Worker, list[Batch]]:
    """In the order of joining."""
    workers = Worker.objects.filter(participant__in=study.participants.real())
    batches = defaultdict(list)
    for batch in Batch.objects.filter(participant__in=workers.values("pk")):
        batches[batch.participant_id].append(batch)
    found = workers.select_related("participant__account").prefetch_related("crowd")
    joined = list(found.order_by("participant__number"))
    for worker in joined:
        worker.participant.study = study
    return {worker: batches[worker.pk] for worker in joined}
