"""Taking seats out of a batch without losing what was said in them."""

from django.db import connection
from django.db.models import F, QuerySet, Value

from annotation.models import Assignment, Batch, Judgement, SetAsideJudgement
from annotation.studies.batches import lock
from pipeline.bulk import copy_rows, delete_rows, listed


def unseat(batch: Batch, seats: QuerySet[Assignment], reason: str) -> int:
    """Frees these seats of the batch, and gives how many had been answered.

    Their judgements are set aside for `reason`. Call it in a transaction.
    """
    lock(batch)
    answered = list(seats.filter(is_answered=True).values_list("pk", flat=True))
    said = Judgement.objects.filter(assignment__in=listed(answered))
    copy_rows(
        SetAsideJudgement,
        said.order_by("pk"),
        participant_id=Value(batch.participant_id),
        protocol=Value(batch.protocol),
        module=Value(batch.module),
        sentence_id=F("assignment__item__sentence"),
        value=F("value"),
        correction=F("correction"),
        comment=F("comment"),
        reason=Value(reason),
        judged_at=F("created_at"),
        was_current=F("is_current"),
        source=F("source"),
    )
    delete_rows(seats)
    delete_rows(said)
    _close_the_gaps(batch)
    batch.size = batch.assignments.count()
    batch.answered = batch.assignments.filter(is_answered=True).count()
    batch.save(update_fields=["size", "answered"])
    return len(answered)


def _close_the_gaps(batch: Batch) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE annotation_assignment SET position = kept.place
            FROM (
                SELECT id, ROW_NUMBER() OVER (ORDER BY position) - 1 AS place
                FROM annotation_assignment WHERE batch_id = %s
            ) kept
            WHERE kept.id = annotation_assignment.id AND kept.place <> position""",
            [batch.pk],
        )
