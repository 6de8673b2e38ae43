"""What an import took a study to be, so that it can be worked out with no lock held."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import F, Max, QuerySet

from annotation.models import Batch, Judgement, Study
from nlpgen_site.audit import subject_of
from nlpgen_site.chunks import chunked
from nlpgen_site.models import AuditEntry


class Outdated(Exception):
    """The study has changed in more than its answers, so the import must be worked out again."""


class Snapshot:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._batches = Batch.objects.filter(participant__in=study.participants.all())
        # Waits for the answers that are on their way, so that any later one has a higher id.
        with transaction.atomic():
            self._layout = self._held_layout()
            self._handed_in = _held(self._batches)
            self._last_judgement = Judgement.objects.aggregate(last=Max("pk"))["last"] or 0

    def hold(self, batch_ids: Collection[int]) -> dict[int, list[Judgement]]:
        """Locks the study and these batches. Gives what has been judged since, by batch id."""
        if self._held_layout() != self._layout:
            raise Outdated
        for chunk in chunked(sorted(batch_ids)):
            if not _held(Batch.objects.filter(pk__in=chunk)).items() <= self._handed_in.items():
                raise Outdated
        newer = Judgement.objects.filter(pk__gt=self._last_judgement, is_current=True)
        found = defaultdict(list)
        for judgement in newer.annotate(batch_id=F("assignment__batch")):
            found[judgement.batch_id].append(judgement)
        return found

    def _held_layout(self) -> object:
        study = self._study
        return (
            list(Study.objects.filter(pk=study.pk).select_for_update(no_key=True).values_list()),
            # Whatever a PI does to a study is logged, which spares reading its items and seats.
            AuditEntry.objects.filter(subject=subject_of(study)).count(),
            set(study.participants.values_list("pk", "has_left", "exclusion_reason")),
            set(self._batches.values_list("pk", "size")),
        )


def _held(batches: QuerySet[Batch]) -> dict[int, datetime | None]:
    """Locks them, and gives when each was handed in."""
    return dict(batches.order_by("pk").select_for_update().values_list("pk", "handed_in_at"))
