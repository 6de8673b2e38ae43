"""Checking and storing judgements, whether they come from a browser, a workbook or a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max

from annotation.models import Assignment, Batch, Item, Judgement, Protocol
from annotation.studies.blindness import blind_item_ids
from annotation.studies.busy_sql import mark_answered
from annotation.studies.lapsing import reclaim
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from pipeline.schemes.answers import checked
from pipeline.schemes.module import Answer, Kind, Module

LONGEST_COMMENT = 10_000


@dataclass(frozen=True)
class Verdict:
    value: Answer | None
    """Whether the model is correct, or the independent answer. None means "cannot judge"."""
    correction: Answer | None = None
    comment: str = ""

    @classmethod
    def of(cls, judgement: Judgement) -> "Verdict":
        return cls(judgement.value, judgement.correction, judgement.comment)


@dataclass(frozen=True)
class Entry:
    assignment: Assignment
    verdict: Verdict
    submission: str = ""
    active_ms: int | None = None
    is_swapped: bool | None = None
    """What a table's row says of its order. Anything else was judged in its seat's."""

    def order(self, source: str) -> bool | None:
        return self.is_swapped if source == Judgement.Source.TABLE else self.assignment.is_swapped


def checked_verdict(module: Module, protocol: str, item: Item, given: Verdict) -> Verdict:
    """`given`, tidied, or a refusal if the scheme or the protocol does not allow it."""
    comment = given.comment.strip()
    if len(comment) > LONGEST_COMMENT:
        raise Refusal(f"The comment is longer than {LONGEST_COMMENT:,} characters.")
    if "\0" in comment or (isinstance(given.value, str) and "\0" in given.value):
        raise Refusal("The text holds a NUL character, which cannot be stored.")
    if given.value is None:
        return Verdict(None, comment=comment)
    if protocol == Protocol.INDEPENDENT:
        return Verdict(
            checked(module, given.value, module.judged_text(item.inputs)), comment=comment
        )
    if not isinstance(given.value, bool):
        raise Refusal("Under verification the answer is either correct or incorrect.")
    correction = None if given.value else _correction(module, item, given.correction)
    return Verdict(given.value, correction, comment)


def record_judgements(batch: Batch, entries: Sequence[Entry], source: str) -> list[Judgement]:
    """Stores checked verdicts, at most one an assignment, each as its seat's latest revision.

    Call it in a transaction that holds the batch (`batches.lock`).
    """
    enforced = source in (Judgement.Source.BROWSER, Judgement.Source.SIMULATED)
    stored: list[Judgement] = []
    for chunk in chunked(entries):
        blind = blind_item_ids(batch, [e.assignment.item_id for e in chunk]) if enforced else set()
        revisions = _supersede([e.assignment.pk for e in chunk if e.assignment.is_answered])
        stored += Judgement.objects.bulk_create(
            Judgement(
                assignment=entry.assignment,
                revision=revisions.get(entry.assignment.pk, 0) + 1,
                value=entry.verdict.value,
                correction=entry.verdict.correction,
                comment=entry.verdict.comment,
                source=source,
                is_blind=entry.assignment.item_id in blind,
                is_swapped=entry.order(source),
                submission=entry.submission,
                active_ms=entry.active_ms,
            )
            for entry in chunk
        )
        _mark_answered(batch, [e.assignment for e in chunk if not e.assignment.is_answered])
    if any(entry.assignment.is_lapsed for entry in entries):
        transaction.on_commit(lambda: reclaim(batch.participant), robust=True)
    return stored


def _correction(module: Module, item: Item, given: Answer | None) -> Answer | None:
    if module.kind not in (Kind.CHOICE, Kind.ORDINAL):
        return None
    others = [value for value in module.values if value != item.answer]
    if given is None and len(others) == 1:
        return others[0]
    if given is None:
        raise Refusal("Rejecting the model’s choice needs the right one as a correction.")
    if checked(module, given, "") == item.answer:
        raise Refusal("The correction is the model’s own answer.")
    return given


def _supersede(assignment_ids: list[int]) -> dict[int, int]:
    """Retires the current judgements, and gives each assignment's last revision number."""
    if not assignment_ids:
        return {}
    earlier = Judgement.objects.filter(assignment_id__in=assignment_ids)
    earlier.filter(is_current=True).update(is_current=False)
    return dict(earlier.values_list("assignment_id").annotate(Max("revision")))


def _mark_answered(batch: Batch, assignments: list[Assignment]) -> None:
    if not assignments:
        return
    mark_answered(batch.pk, [assignment.pk for assignment in assignments])
    batch.answered += len(assignments)
    for assignment in assignments:
        assignment.is_answered = True
