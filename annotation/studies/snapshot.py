"""What a large change took a study to be, so that it can be worked out with no lock held."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime
from typing import TypeVar

from django.db import IntegrityError, transaction
from django.db.models import Count, Max, Q, QuerySet, Sum

from annotation.models import Assignment, Batch, Judgement, Study
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal

MOST_ATTEMPTS = 5
T = TypeVar("T")
_SETTINGS = ("closed_at", "modules", "seats", "uses_catch_trials", "highest_erased_number")
"""Those that seats and imports depend on."""
_IMPORTED = (Judgement.Source.TABLE, Judgement.Source.WORKBOOK)


class Outdated(Exception):
    """The study has changed in more than its answers, so the change must be worked out again."""


def until_settled(study: Study, change: Callable[[], T]) -> T:
    """Calls `change` again whenever the study changes under it."""
    for attempt in range(1, MOST_ATTEMPTS + 1):
        try:
            return change()
        except Outdated:
            continue
        except IntegrityError:  # As when an account is erased meanwhile.
            if attempt == MOST_ATTEMPTS:
                raise
    raise Refusal(
        f"The people or seats of “{study}” kept changing meanwhile, so nothing was stored. "
        "Try again."
    )


class Snapshot:
    def __init__(self, study: Study) -> None:
        """It brings `study` up to date, and refuses a closed one."""
        self._study = study
        self._batches = Batch.objects.filter(participant__in=study.participants.all())
        # Waits for the answers that are on their way, so that any later one has a higher id.
        with transaction.atomic():
            self._layout = self._held_layout()
            if not self._layout[0]:
                raise Refusal(f"The study “{study}” has been deleted.")
            self._handed_in = _held(self._batches)
            self._last_judgement = Judgement.objects.aggregate(last=Max("pk"))["last"] or 0
        study.refresh_from_db()
        study.refuse_if_closed()

    def hold(self, batch_ids: Collection[int]) -> dict[int, list[Judgement]]:
        """Locks the study and these batches. Gives what was judged in them since, by batch id."""
        if self._held_layout() != self._layout:
            raise Outdated
        for chunk in chunked(sorted(batch_ids)):
            if not _held(Batch.objects.filter(pk__in=chunk)).items() <= self._handed_in.items():
                raise Outdated
        newer = Judgement.objects.filter(pk__gt=self._last_judgement, is_current=True)
        # Ids first, since another study may have had a large import.
        places, held = newer.values_list("pk", "assignment__batch", "source"), set(batch_ids)
        ours = {}
        for pk, batch_id, source in places.iterator():
            if batch_id in held:
                if source in _IMPORTED:  # Too many, perhaps, to weigh while others wait.
                    raise Outdated
                ours[pk] = batch_id
        found = defaultdict(list)
        for pk, judgement in Judgement.objects.in_bulk(ours).items():
            found[ours[pk]].append(judgement)
        return found

    def _held_layout(self) -> tuple[object, ...]:
        study = self._study
        own_row = Study.objects.filter(pk=study.pk).select_for_update(no_key=True)
        return (
            list(own_row.values_list(*_SETTINGS)),
            set(study.participants.values_list("pk", "has_left", "exclusion_reason")),
            set(self._batches.values_list("pk", "size")),
            # Ids are never used again, so these show one thing exchanged for another.
            Assignment.objects.filter(batch__in=self._batches).aggregate(
                Max("pk"), lapsed=Sum("pk", filter=Q(is_lapsed=True))
            ),
            list(
                study.items.values_list("seats").annotate(Count("pk"), Max("pk")).order_by("seats")
            ),
        )


def _held(batches: QuerySet[Batch]) -> dict[int, datetime | None]:
    """Locks them, and gives when each was handed in."""
    return dict(batches.order_by("pk").select_for_update().values_list("pk", "handed_in_at"))
