"""A study's figures as they are now, worked out again only when something has changed."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Max, Q, Sum, TextField
from django.db.models.functions import Cast

from annotation.models import Batch, Judgement, Ruling, Study
from annotation.reports.loading import tables_of
from annotation.stats.study import StudyFigures

# As text: parsing a date for each of a crowd's batches would take longer than the query.
_HANDED_IN = Cast("handed_in_at", TextField())


def version_of(study: Study) -> str:
    """Differs whenever anything on the dashboard would. It takes no lock."""
    batches = list(
        Batch.objects.filter(participant__study=study)
        .order_by("pk")
        .values_list("pk", "size", "answered", _HANDED_IN)
    )
    # The count as well as the last id, because transactions can commit out of order.
    latest = {"count": Count("pk"), "last": Max("pk")}
    people = study.participants.order_by("pk")
    state = (
        (study.created_at, study.modules, study.reference, study.is_simulated, study.closed_at),
        study.run and (study.run.pk, study.run.revision, study.corpus.revision),
        batches,
        list(people.values_list("account__username", "exclusion_reason", "has_left")),
        Judgement.objects.filter(assignment__batch__participant__study=study).aggregate(
            **latest, lapsed=Sum("pk", filter=Q(assignment__is_lapsed=True))
        ),
        Ruling.objects.filter(item__study=study).aggregate(**latest),
        # Seats can be added with nobody to fill them, which changes no batch.
        sorted(map(repr, study.items.values_list("is_catch", "seats").annotate(Sum("pk")))),
    )
    return hashlib.blake2b(repr(state).encode(), digest_size=8).hexdigest()


def current_figures(study: Study, version: str = "") -> StudyFigures:
    return _figures(study, version or version_of(study))


@lru_cache(maxsize=2)
def _figures(study: Study, version: str) -> StudyFigures:
    return StudyFigures(tables_of(study))


@dataclass
class PersonProgress:
    name: str
    is_excluded: bool
    has_left: bool
    protocols: str = ""
    answered: int = 0
    size: int = 0
    open_batches: int = 0


def progress_of(study: Study) -> list[PersonProgress]:
    people: dict[str, PersonProgress] = {}
    batches = Batch.objects.filter(participant__in=study.participants.real()).order_by("-protocol")
    for name, excluded, has_left, protocol, answered, size, handed_in_at in batches.values_list(
        "participant__account__username",
        "participant__exclusion_reason",
        "participant__has_left",
        "protocol",
        "answered",
        "size",
        _HANDED_IN,
    ):
        person = people.setdefault(name, PersonProgress(name, bool(excluded), has_left, protocol))
        if protocol != person.protocols:
            person.protocols = "both protocols"
        person.answered += answered
        person.size += size
        person.open_batches += handed_in_at is None
    return [people[name] for name in sorted(people, key=str.casefold)]
