"""How far each study, protocol and person has got, from the batches' own counts."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Case, Count, Q, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Participant, Protocol, Study
from annotation.studies.seats import counted_seats


@dataclass(frozen=True)
class Seats:
    protocol: str
    total: int
    held: int

    @property
    def empty(self) -> int:
        return self.total - self.held


def studies_with_progress() -> QuerySet[Study]:
    is_real = Q(participants__in=Participant.objects.real())
    # Nothing more is expected of a worker whose time is up.
    is_overdue = Q(participants__worker__deadline__lte=Coalesce("closed_at", Value(timezone.now())))
    expected = Case(
        When(is_overdue, then="participants__batches__answered"),
        default="participants__batches__size",
    )
    return (
        Study.objects.select_related("run", "corpus")
        .annotate(
            people=Count("participants", distinct=True, filter=is_real),
            assigned=Sum(expected, default=0, filter=is_real),
            answered=Sum("participants__batches__answered", default=0, filter=is_real),
        )
        .order_by("corpus__is_demo", "-pk")
    )


def people_with_progress(study: Study) -> QuerySet[Participant]:
    return (
        study.participants.real()
        .select_related("account")
        .annotate(
            assigned=Sum("batches__size", default=0),
            answered=Sum("batches__answered", default=0),
            batch_count=Count("batches"),
            handed_in=Count("batches", filter=Q(batches__handed_in_at__isnull=False)),
            verifies=Count("batches", filter=Q(batches__protocol=Protocol.VERIFICATION)),
            answers_blind=Count("batches", filter=Q(batches__protocol=Protocol.INDEPENDENT)),
        )
        .order_by("number")
    )


def seats_by_protocol(study: Study) -> list[Seats]:
    """The protocols in use."""
    items = study.items.filter(is_catch=False)
    total = Counter[str]()
    for seats, count in items.values_list("seats").annotate(Count("pk")):
        total.update({protocol: number * count for protocol, number in seats.items()})
    held = dict(counted_seats(study).values_list("protocol").annotate(Count("pk")))
    return [Seats(p, total[p], held.get(p, 0)) for p in Protocol.values if total[p]]
