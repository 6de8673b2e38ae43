"""Following a crowd's link: joining, and coming back.

Anyone with the link can type any id. So an id only ever names a crowd account, and opens a share
that exists only together with proof.
"""

import hashlib
import re
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotation.models import Assignment, Crowd, Participant, Worker
from annotation.models.assignments import PREVIEW
from annotation.participants.crowd.pool import share_for
from annotation.participants.crowd.progress import joined_by
from annotation.studies.assigning import Allocation, stage_seats
from annotation.studies.closing import hold, hold_open
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.previews import end_preview
from nlpgen_site.accounts.throttle import count_attempt, forgive
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.pending import pending_or_now

MOST_JOINS_A_MINUTE = 300
ID = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,63}")
"""Nothing in it can start a formula, or split a line of a bonus list."""


class Barrier(StrEnum):
    FULL = "full"
    PAUSED = "paused"
    BUSY = "busy"
    UNPROVEN = "unproven"
    TAKEN_PART = "taken_part"


class TurnedAway(Exception):
    def __init__(self, barrier: Barrier) -> None:
        self.barrier = barrier


@dataclass(frozen=True)
class Visitor:
    id: str
    session: str = ""
    is_from_prolific: bool = False
    proven: Collection[int] = ()
    """The workers that their cookie vouches for."""


def checked_id(typed: str) -> str:
    if not ID.fullmatch(tidy := typed.strip().lower()):
        raise Refusal(
            "An id is up to 64 letters and digits, with no spaces or accents. It may also hold "
            ". _ @ + or -, but not at the start."
        )
    return tidy


def worker_called(crowd: Crowd, crowd_id: str) -> Worker | None:
    """Under either of the study's links."""
    found = Worker.objects.filter(
        participant__study=crowd.study_id, participant__account__crowd_id=crowd_id
    )
    return found.select_related("participant__account").first()


def check_open(crowd: Crowd) -> None:
    if crowd.state != Crowd.State.OPEN or crowd.study.closed_at:
        raise TurnedAway(Barrier.PAUSED)
    if (joined := joined_by(crowd).count()) >= crowd.most_people:
        raise TurnedAway(Barrier.FULL)
    if joined >= MOST_JOINS_A_MINUTE:
        lately = crowd.workers.filter(joined_at__gt=timezone.now() - timedelta(minutes=1))
        if lately.count() >= MOST_JOINS_A_MINUTE:
            raise TurnedAway(Barrier.BUSY)


def join(
    crowd: Crowd, visitor: Visitor, on_joining: Callable[[Worker], object] = lambda worker: None
) -> Worker:
    """Their share: a new one, or the one that they can prove to be theirs.

    For a new one, what `on_joining` stores is part of the same commit.
    """
    with transaction.atomic():
        hold(crowd.study)
        account, is_new = Account.objects.get_or_create(_new_account("crowd"), crowd_id=visitor.id)
        if is_new or not (worker := worker_called(crowd, visitor.id)):
            worker = _admit(crowd, visitor, account, is_new)
            on_joining(worker)
            return worker
    _check_proof(worker, visitor)
    if worker.crowd_id != crowd.pk:
        raise TurnedAway(Barrier.TAKEN_PART)
    return worker


@transaction.atomic
def begin_preview(crowd: Crowd) -> Worker:
    """A share for the PI to try. Its seats are lapsed for good, so it takes none from anyone."""
    study = crowd.study
    hold_open(study)
    end_preview(study)
    lapse_overdue(study)
    account = Account.objects.create(**_new_account("preview"))
    allocation = share_for(crowd, account, is_known=False)
    if not allocation.seatings:
        raise Refusal(f"Every seat under {crowd.protocol} is taken, so there is no share to try.")
    allocation.resized = []
    worker = _seat(crowd, account, PREVIEW, allocation, "", is_from_prolific=True)
    Assignment.objects.filter(batch__participant=worker.pk).update(is_lapsed=True)
    return worker


def _admit(crowd: Crowd, visitor: Visitor, account: Account, is_new: bool) -> Worker:
    study = crowd.study
    crowd.refresh_from_db(
        fields=["state", "modules", "items", "most_people", "time_limit", "planned", "planned_at"]
    )
    check_open(crowd)
    lapse_overdue(study)
    # Someone whom the PI deactivated, or whom an imported table has put in the study.
    if not is_new and (not account.is_active or account.participations.filter(study=study)):
        raise TurnedAway(Barrier.TAKEN_PART)
    allocation = share_for(crowd, account, is_known=not is_new)
    if not allocation.seatings:
        raise TurnedAway(Barrier.FULL)
    last = study.participants.aggregate(last=Max("number", default=0))["last"]
    number = max(last, study.highest_erased_number) + 1
    digest = _digest(visitor.session)
    return _seat(crowd, account, number, allocation, digest, visitor.is_from_prolific)


def _seat(
    crowd: Crowd,
    account: Account,
    number: int,
    allocation: Allocation,
    session_digest: str,
    is_from_prolific: bool,
) -> Worker:
    study, now = crowd.study, timezone.now()
    person = Participant.objects.create(study=study, account=account, number=number)
    with pending_or_now(None) as pending:
        stage_seats(study, allocation, {account.pk: person}, account, pending)
    return Worker.objects.create(
        participant=person,
        crowd=crowd,
        session_digest=session_digest,
        is_from_prolific=is_from_prolific,
        joined_at=now,
        deadline=now + timedelta(minutes=crowd.time_limit),
    )


def _new_account(stem: str) -> dict[str, object]:
    """Its name says nothing of the id, so that figures, logs and exports cannot leak that."""
    name = f"{stem}-{secrets.token_hex(5)}"
    return {"username": name, "password": make_password(None), "is_crowd": True}


def _check_proof(worker: Worker, visitor: Visitor) -> None:
    if not worker.participant.account.is_active:
        raise TurnedAway(Barrier.TAKEN_PART)
    if worker.pk in visitor.proven:
        return
    if not visitor.session:
        raise TurnedAway(Barrier.UNPROVEN)
    # Prolific's ids follow one another closely enough to invite guessing.
    attempts = f"worker\n{worker.pk}"
    try:
        count_attempt(attempts)
    except Refusal:
        raise TurnedAway(Barrier.BUSY) from None
    if not secrets.compare_digest(worker.session_digest, _digest(visitor.session)):
        raise TurnedAway(Barrier.UNPROVEN)
    forgive(attempts)


def _digest(session: str) -> str:
    return hashlib.sha256(session.encode()).hexdigest() if session else ""
