"""One exchange with the judging screen: its waiting answers in, and its next items out."""

from typing import Annotated, Any

from django.db import transaction
from pydantic import BaseModel, Field, JsonValue

from annotation.desk.access import hold_up, own_batch
from annotation.desk.active_time import credit_reported
from annotation.desk.window import own_answer, window
from annotation.models import Assignment, Batch, Judgement
from annotation.studies.judging import Entry, Verdict, checked_verdict, record_judgements
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account

Position = Annotated[int, Field(ge=-1, lt=2**31)]
Token = Annotated[str, Field(pattern=r"^[0-9a-zA-Z-]{1,40}$")]
LONGEST_ITEM_MS = 3_600_000


class Submission(BaseModel):
    id: Token
    key: Token
    revision: int
    """The revision that this would be. Any other means that it was answered elsewhere since."""
    value: JsonValue
    correction: JsonValue = None
    comment: str = ""
    active_ms: int = Field(0, ge=0)


class Exchange(BaseModel):
    answers: list[Submission] = Field([], max_length=200)
    flags: dict[Token, bool] = Field({}, max_length=200)
    after: Position = -1
    have: list[Position] = Field([], max_length=1000)
    want: list[Position] = Field([], max_length=10)


@transaction.atomic
def sync(account: Account, batch_id: int, exchange: Exchange) -> dict[str, Any]:
    """The reply is built inside the transaction but sent after it, so "saved" means committed."""
    batch = own_batch(account, batch_id, lock=True)
    held = hold_up(batch)
    receipts = _take(batch, exchange, may_store=not (held and held.is_final))
    reply = {"receipts": receipts, "answered": batch.answered, "size": batch.size}
    if held:
        return {**reply, "stop": held.reason}
    return {**reply, **window(batch, exchange.after, exchange.have, exchange.want)}


def _take(batch: Batch, exchange: Exchange, may_store: bool) -> dict[str, dict[str, Any]]:
    """A receipt for each answer that is stored or refused. One with none stays in the browser."""
    keys = {answer.key for answer in exchange.answers} | set(exchange.flags)
    found = Assignment.objects.filter(key__in=keys).select_related("item")
    seats = {seat.key: seat for seat in found if seat.batch_id == batch.pk}
    receipts: dict[str, dict[str, Any]] = {}
    active_ms = 0
    for answer in exchange.answers:
        seat = seats.get(answer.key)
        if seat is None:
            receipts[answer.id] = {"error": "That item is no longer in your batch."}
            continue
        earlier = list(seat.judgements.order_by("revision")) if seat.is_answered else []
        current = earlier[-1] if earlier else None
        if any(judgement.submission == answer.id for judgement in earlier):
            receipts[answer.id] = {}
        elif may_store:
            try:
                active_ms += _store(batch, seat, current, answer)
                receipts[answer.id] = {}
            except Refusal as refusal:
                receipts[answer.id] = {"error": str(refusal), **own_answer(current)}
    for key, is_flagged in exchange.flags.items():
        if may_store and key in seats:
            Assignment.objects.filter(pk=seats[key].pk).update(is_flagged=is_flagged)
    if active_ms:
        credit_reported(batch.participant, active_ms)
    return receipts


def _store(batch: Batch, seat: Assignment, current: Judgement | None, answer: Submission) -> int:
    """Gives the time that the answer took."""
    module = batch.study.scheme.module(batch.module)
    given = Verdict(answer.value, answer.correction, answer.comment)  # type: ignore[arg-type]
    verdict = checked_verdict(module, batch.protocol, seat.item, given)
    if verdict.value is None and not verdict.comment:
        raise Refusal("Please say why this item cannot be judged.")
    if current and answer.revision <= current.revision:
        if verdict == Verdict.of(current):
            return 0
        raise Refusal("It was already answered in another tab or a workbook, and that stands.")
    active_ms = min(answer.active_ms, LONGEST_ITEM_MS)
    record_judgements(batch, [Entry(seat, verdict, answer.id, active_ms)], Judgement.Source.BROWSER)
    return active_ms
