"""An annotator's own work, as their home page and the review page list it."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Prefetch, QuerySet

from annotation.judging.access import HoldUp, Obstacle, hold_up, own_batches
from annotation.models import Assignment, Batch, Judgement, Participant, Protocol
from annotation.studies.sides import mirrored, seen_inputs
from nlpgen_site.models import Account
from pipeline.browsing.texts import excerpt
from pipeline.schemes.answers import in_words
from pipeline.schemes.module import Module


@dataclass(frozen=True)
class Listed:
    batch: Batch
    module: Module
    held: HoldUp | None

    @property
    def can_start(self) -> bool:
        return not self.held or self.held.obstacle in (Obstacle.CONSENT, Obstacle.PRACTICE)


@dataclass(frozen=True)
class Work:
    participant: Participant
    batches: list[Listed]

    @property
    def size(self) -> int:
        return sum(listed.batch.size for listed in self.batches)

    @property
    def answered(self) -> int:
        return sum(listed.batch.answered for listed in self.batches)

    @property
    def active_seconds(self) -> float:
        return self.participant.active_ms / 1000


def work_of(account: Account) -> list[Work]:
    """By study, newest first; within one, in the order that the batches open.

    Studies that they have left come last, since they are still paid for the time.
    """

    def order(batch: Batch) -> tuple[int, bool, int, int]:
        place = batch.study.scheme.module_names.index(batch.module)
        return -batch.study.pk, batch.protocol == Protocol.VERIFICATION, batch.round, place

    batches = sorted(own_batches(account), key=order)
    current = [
        Work(participant, [Listed(b, b.study.scheme.module(b.module), hold_up(b)) for b in own])
        for participant, own in groupby(batches, lambda batch: batch.participant)
    ]
    left = account.participations.filter(has_left=True).select_related("study").order_by("-study")
    if account.is_crowd:
        left = left.filter(pk__in=account.proven)
    return current + [Work(participant, []) for participant in left]


def next_batch(work: list[Work]) -> Listed | None:
    """One that is under way, or else the first that can be started."""
    startable = [listed for study in work for listed in study.batches if listed.can_start]
    return min(startable, key=lambda listed: not listed.batch.answered, default=None)


def reviewable(batch: Batch, only_flagged: bool) -> QuerySet[Assignment]:
    """Only what has been answered or flagged: listing any other item would be sending it."""
    seats = batch.assignments.filter(is_handed_in=False).select_related("item").order_by("position")
    flagged = seats.filter(is_flagged=True)
    current = Prefetch("judgements", Judgement.objects.filter(is_current=True))
    listed = flagged if only_flagged else flagged | seats.filter(is_answered=True)
    return listed.prefetch_related(current)


def answered_and_flagged(batch: Batch) -> tuple[dict[str, int], int]:
    """Each answered key's position, by which a browser finds its edits, and the number of flags."""
    seats = list(batch.assignments.values_list("key", "position", "is_answered", "is_flagged"))
    answered = {key: position for key, position, is_answered, _ in seats if is_answered}
    return answered, sum(is_flagged for *_, is_flagged in seats)


def review_row(module: Module, seat: Assignment) -> dict[str, object]:
    scheme, inputs = seat.batch.study.scheme, seen_inputs(module, seat)
    judgement = next(iter(seat.judgements.all()), None)
    return {
        "number": seat.position + 1,
        "text": excerpt(scheme, inputs, 480) or scheme.whole_text(module, inputs),
        "is_flagged": seat.is_flagged,
        "answer": _in_words(module, seat, judgement) if judgement else "",
        "comment": judgement.comment if judgement else "",
    }


def _in_words(module: Module, seat: Assignment, judgement: Judgement) -> str:
    if judgement.value is None:
        return "Cannot judge"
    if seat.protocol == Protocol.INDEPENDENT:
        value = mirrored(module, seat.is_swapped, judgement.value)
        return module.option(value).name if module.is_categorical else in_words(module, value)
    if judgement.correction is not None:
        return f"Incorrect: should be {module.option(judgement.correction).name}"
    return "Correct" if judgement.value else "Incorrect"
