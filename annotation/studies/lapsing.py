"""A crowd worker's unfinished seats go back to the pool when their time is up.

A lapsed seat stays in its batch, so a late answer is kept and paid. It counts again once it is
answered, if nobody else has been given the place.
"""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.models import Assignment, Batch, Participant, Study, Worker
from annotation.studies.closing import hold
from annotation.studies.dealing import seat_groups
from annotation.studies.seats import held_seats


def lapse_overdue(study: Study) -> None:
    """Call it before empty seats are counted or dealt."""
    due = Worker.objects.filter(
        crowd__study=study, is_past_deadline=False, deadline__lte=timezone.now()
    )
    if not due.exists():
        return
    with transaction.atomic():
        hold(study)
        if not study.closed_at:
            lapse(study, Participant.objects.filter(pk__in=due.values("pk")))
            due.update(is_past_deadline=True)


def lapse(study: Study, people: QuerySet[Participant]) -> None:
    """Linked items need the same people, so a half-finished set lapses whole."""
    batches = Batch.objects.filter(participant__in=people)
    list(batches.select_for_update().order_by("pk").values_list("pk"))
    own = held_seats(study).filter(batch__in=batches)
    own.filter(is_answered=False).update(is_lapsed=True)
    for unit in {study.scheme.unit(name) for name in study.modules}:
        if len(unit) > 1:
            unfinished = Assignment.objects.filter(
                batch__participant=OuterRef("batch__participant"),
                item__sentence=OuterRef("item__sentence"),
                item__module__in=unit,
                is_answered=False,
            )
            own.filter(Exists(unfinished), item__module__in=unit).update(is_lapsed=True)


@transaction.atomic
def reclaim(participant: Participant) -> None:
    """Counts their late answers wherever the place is still free.

    It has a transaction of its own, since the study must be held before any batch is.
    """
    study = participant.study
    hold(study)
    if participant.is_preview or study.closed_at:
        return
    lapsed = held_seats(study).filter(batch__participant=participant, is_lapsed=True)
    linked, unfinished = defaultdict(set), set()
    for protocol, module, sentence_id, is_answered in lapsed.values_list(
        "protocol", "item__module", "item__sentence", "is_answered"
    ):
        unit = study.scheme.unit(module)
        linked[protocol, unit].add(sentence_id)
        if not is_answered:
            unfinished.add((unit, sentence_id))
    for (protocol, unit), sentence_ids in linked.items():
        finished = [at for at in sentence_ids if (unit, at) not in unfinished]
        groups = seat_groups(study, protocol, unit, finished)
        free = [item for group in groups if group.empty_seats(protocol) for item in group.items]
        lapsed.filter(protocol=protocol, item__in=free).update(is_lapsed=False)
