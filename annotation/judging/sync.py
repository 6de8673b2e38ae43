"""One exchange with the judging screen: its waiting answers in, and its next items out."""

from collections.abc import Iterator
from typing import Annotated, Any

from django.db import transaction
from pydantic import BaseModel, Field, JsonValue

from annotation.judging.access import hold_up, own_batch
from annotation.judging.active_time import credit_reported
from annotation.judging.next_items import own_answer, window
from annotation.models import Assignment, Batch, Judgement
from annotation.studies.busy_sql import seats_with_keys
from annotation.studies.judgements import Entry, Verdict, checked_verdict, record_judgements
from annotation.studies.sides import mirrored
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.schemes.module import Module

Position = Annotated[int, Field(ge=-1, lt=2**31)]
Token = Annotated[str, Field(pattern=r"^[0-9a-zA-Z-]{1,40}$")]
LONGEST_ITEM_MS = 3_600_000


class SentVerdict(BaseModel):
    value: JsonValue
    correction: JsonValue = None
    comment: str = ""


class Submission(BaseModel):
    id: Token
    key: Token
    revision: int
    """The revision that this would be."""
    value: JsonValue
    correction: JsonValue = None
    comment: str = ""
    active_ms: int = Field(0, ge=0)
    replaces: SentVerdict | None = None
    """What the screen showed before. Two screens can count to one revision by different answers."""


class SyncRequest(BaseModel):
    answers: list[Submission] = Field([], max_length=200)
    flags: dict[Token, bool] = Field({}, max_length=200)
    after: Position = -1
    have: list[Position] = Field([], max_length=1000)
    want: list[Position] = Field([], max_length=10)


@transaction.atomic
def sync(account: Account, batch_id: int, exchange: SyncRequest) -> dict[str, Any]:
    """The reply is built inside the transaction but sent after it, so "saved" means committed."""
    batch = own_batch(account, batch_id, lock=True)
    held = hold_up(batch)
    may_store = not (held and held.is_final)
    reply = {**_take(batch, exchange, may_store), "answered": batch.answered, "size": batch.size}
    if held:
        return {**reply, "stop": held.reason, "is_final": held.is_final}
    return {**reply, **window(batch, exchange.after, exchange.have, exchange.want)}


def _take(batch: Batch, exchange: SyncRequest, may_store: bool) -> dict[str, Any]:
    """A receipt for each answer that is stored or refused, and what each of their seats holds.

    An answer with no receipt stays in the browser.
    """
    keys = {answer.key for answer in exchange.answers} | set(exchange.flags)
    seats = {seat.key: seat for seat in seats_with_keys(batch, keys)}
    receipts: dict[str, dict[str, Any]] = {}
    stored: dict[str, dict[str, Any]] = {}
    module = batch.study.scheme.module(batch.module)
    answers = [_in_table_order(module, seats.get(sent.key), sent) for sent in exchange.answers]
    last_word = {answer.key: answer for answer in answers}
    active_ms = 0
    for answer in _linked(answers):
        seat = seats.get(answer.key)
        if seat is None:
            receipts[answer.id] = {"error": "That item is no longer in your batch."}
            continue
        earlier = list(seat.judgements.order_by("revision")) if seat.is_answered else []
        current = earlier[-1] if earlier else None
        stored[seat.key] = own_answer(current, module, seat.is_swapped)
        if any(judgement.submission == answer.id for judgement in earlier):
            receipts[answer.id] = {}
        elif may_store:
            try:
                if new := _store(batch, seat, current, answer):
                    stored[seat.key] = own_answer(new, module, seat.is_swapped)
                    active_ms += new.active_ms or 0
                receipts[answer.id] = {}
            except Refusal as refusal:
                receipts[answer.id] = {"error": str(refusal), **stored[seat.key]}
        elif current and _given(last_word[answer.key]) == Verdict.of(current):
            receipts[answer.id] = {}
    for key, is_flagged in exchange.flags.items():
        if may_store and key in seats:
            Assignment.objects.filter(pk=seats[key].pk).update(is_flagged=is_flagged)
    if active_ms:
        credit_reported(batch.participant, active_ms)
    return {"receipts": receipts, "stored": stored}


def _in_table_order(module: Module, seat: Assignment | None, sent: Submission) -> Submission:
    if not (seat and seat.is_swapped):
        return sent
    sent = sent.model_copy(deep=True)
    sent.value = mirrored(module, True, sent.value)
    if sent.replaces:
        sent.replaces.value = mirrored(module, True, sent.replaces.value)
    return sent


def _linked(answers: list[Submission]) -> Iterator[Submission]:
    """Where a change does not say what it replaces, as in an old outbox, the order does."""
    before: dict[tuple[str, int], Submission] = {}
    for answer in answers:
        last = before.get((answer.key, answer.revision - 1))
        if last and answer.replaces is None:
            shown = SentVerdict(value=last.value, correction=last.correction, comment=last.comment)
            answer = answer.model_copy(update={"replaces": shown})
        before[answer.key, answer.revision] = answer
        yield answer


def _store(
    batch: Batch, seat: Assignment, current: Judgement | None, answer: Submission
) -> Judgement | None:
    """Gives the new judgement, or None if the same was given elsewhere."""
    verdict = _checked(batch, seat, answer)
    if verdict.value is None and not verdict.comment:
        raise Refusal("Please say why this item cannot be judged.")
    if current and seat.is_handed_in:
        if verdict == Verdict.of(current):
            return None
        raise Refusal("You handed this answer in before the batch grew, so it stands.")
    if current and not _follows(batch, seat, current, answer):
        if verdict == Verdict.of(current):
            return None
        raise Refusal("It was already answered in another tab or a workbook, and that stands.")
    entry = Entry(seat, verdict, answer.id, min(answer.active_ms, LONGEST_ITEM_MS))
    return record_judgements(batch, [entry], Judgement.Source.BROWSER)[0]


def _follows(batch: Batch, seat: Assignment, current: Judgement, answer: Submission) -> bool:
    """Whether the annotator was looking at the current judgement.

    The revision must match too, or a late repeat could undo a change back to the same verdict.
    """
    if answer.replaces is None:
        return answer.revision > current.revision
    if answer.revision != current.revision + 1:
        return False
    stored = Verdict.of(current)
    # The screen shows either the stored verdict, or its own answer before that was tidied.
    return _given(answer.replaces) == stored or _checked(batch, seat, answer.replaces) == stored


def _given(sent: Submission | SentVerdict) -> Verdict:
    return Verdict(sent.value, sent.correction, sent.comment)  # type: ignore[arg-type]


def _checked(batch: Batch, seat: Assignment, sent: Submission | SentVerdict) -> Verdict:
    module = batch.study.scheme.module(batch.module)
    return checked_verdict(module, batch.protocol, seat.item, _given(sent))
