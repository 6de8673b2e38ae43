"""The one way to an annotator's batch, and what stands between them and its items."""

from dataclasses import dataclass
from enum import StrEnum

from django.db import connection
from django.db.models import QuerySet
from django.http import Http404

from annotation.judging.consent import consent_due
from annotation.judging.practice import practice_due
from annotation.models import Batch
from annotation.studies.blindness import waiting_on
from annotation.studies.busy_sql import batch_with_study
from nlpgen_site.models import Account

BEYOND_IDS = 2**63


class Obstacle(StrEnum):
    CLOSED = "closed"
    HANDED_IN = "handed_in"
    WAITING = "waiting"
    CONSENT = "consent"
    PRACTICE = "practice"


@dataclass(frozen=True)
class HoldUp:
    obstacle: Obstacle
    reason: str

    @property
    def is_final(self) -> bool:
        """Whether even answers already given can no longer be stored."""
        return self.obstacle in (Obstacle.CLOSED, Obstacle.HANDED_IN)


def own_batches(account: Account) -> QuerySet[Batch]:
    batches = Batch.objects.filter(
        participant__account=account, participant__has_left=False, size__gt=0
    )
    if account.is_crowd:
        batches = batches.filter(participant__in=account.proven)
    return batches.select_related("participant__study")


def own_batch(account: Account, batch_id: int, lock: bool = False) -> Batch:
    """Someone else's batch is not found, even for a PI."""
    if lock and connection.features.has_select_for_update:
        # A query that waited for the lock would give the study as it was before the wait.
        own = Batch.objects.filter(pk=batch_id, participant__in=account.participations.all())
        list(own.select_for_update().values_list("pk"))
    batch = batch_with_study(batch_id) if batch_id < BEYOND_IDS else None
    if batch is None or not _is_own(account, batch):
        raise Http404
    batch.participant.account = account
    return batch


def _is_own(account: Account, batch: Batch) -> bool:
    """The rule of `own_batches`, whose query takes a quarter of a judgement's time to build."""
    person = batch.participant
    is_proven = not account.is_crowd or person.pk in account.proven
    return person.account_id == account.pk and is_proven and not person.has_left and batch.size > 0


def hold_up(batch: Batch) -> HoldUp | None:
    """Why no item of this batch may be sent now, if there is a reason."""
    if batch.handed_in_at:
        return HoldUp(Obstacle.HANDED_IN, "This batch has been handed in.")
    if batch.study.closed_at:
        return HoldUp(Obstacle.CLOSED, "This study has been closed.")
    if earlier := waiting_on(batch):
        return HoldUp(Obstacle.WAITING, f"Opens once you hand in {_named(batch, earlier)}.")
    if consent_due(batch.participant):
        return HoldUp(Obstacle.CONSENT, "Please read and accept the study’s consent text first.")
    if practice_due(batch):
        return HoldUp(Obstacle.PRACTICE, "Practice comes first.")
    return None


def _named(batch: Batch, earlier: list[Batch]) -> str:
    if len(earlier) > 2:
        return f"{len(earlier)} earlier batches"
    return " and ".join(
        f"“{other.study.scheme.module(other.module).title}”"
        + ("" if other.participant_id == batch.participant_id else f" in {other.study}")
        for other in earlier
    )
