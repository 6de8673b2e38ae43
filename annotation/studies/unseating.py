"""Taking seats out of a batch without losing what was said in them."""

from django.db.models import QuerySet

from annotation.models import Assignment, Batch, Judgement, SetAsideJudgement
from annotation.studies.batches import lock


def unseat(batch: Batch, seats: QuerySet[Assignment], reason: str) -> int:
    """Frees these seats of the batch, and gives how many had been answered.

    Their judgements are set aside for `reason`. Call it in a transaction.
    """
    lock(batch)
    said = Judgement.objects.filter(assignment__in=seats).select_related("assignment__item")
    SetAsideJudgement.objects.bulk_create(
        SetAsideJudgement(
            participant_id=batch.participant_id,
            protocol=batch.protocol,
            module=batch.module,
            sentence_id=judgement.assignment.item.sentence_id,
            value=judgement.value,
            correction=judgement.correction,
            comment=judgement.comment,
            reason=reason,
            judged_at=judgement.created_at,
            was_current=judgement.is_current,
            source=judgement.source,
        )
        for judgement in said.order_by("pk")
    )
    answered = seats.filter(is_answered=True).count()
    seats.delete()
    _close_the_gaps(batch)
    return answered


def _close_the_gaps(batch: Batch) -> None:
    kept = list(batch.assignments.order_by("position"))
    moved = []
    for position, assignment in enumerate(kept):
        if assignment.position != position:
            assignment.position = position
            moved.append(assignment)
    Assignment.objects.bulk_update(moved, ["position"], batch_size=500)
    batch.size, batch.answered = len(kept), sum(assignment.is_answered for assignment in kept)
    batch.save(update_fields=["size", "answered"])
