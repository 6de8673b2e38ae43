"""The two lists that a PI pastes into Prolific: whom to approve, and bonuses.

Both are of one link, since each link is a study of its own there. Excluded people are on neither.
"""

from decimal import Decimal

from django.db import transaction
from django.db.models import F

from annotation.models import Crowd, Worker
from annotation.participants.crowd.table import Row, workers_of
from annotation.participants.pay import amount_for
from annotation.studies.closing import hold
from annotation.studies.worker_status import Status
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted


def to_approve(crowd: Crowd, rows: list[Row]) -> list[str]:
    return [row.id for row in _payable(crowd, rows) if row.status == Status.COMPLETED]


def bonuses_due(crowd: Crowd, rows: list[Row]) -> list[tuple[Row, Decimal]]:
    """Active time at the hourly rate, less the reward of a finished share and earlier bonuses."""
    due = []
    for row in _payable(crowd, rows):
        earned = amount_for(row.worker.participant) or 0
        reward = crowd.reward if row.status == Status.COMPLETED else 0
        if row.status != Status.WORKING and (left := earned - reward - row.worker.bonus_paid) > 0:
            due.append((row, left))
    return due


@transaction.atomic
def list_bonuses(crowd: Crowd) -> list[str]:
    """Lines of `id,amount`. They are remembered, so that this very list can be recorded as paid."""
    hold(crowd.study)
    if crowd.study.hourly_rate is None:
        raise Refusal("Bonuses follow the study’s hourly rate. Set it under Settings.")
    if not (due := bonuses_due(crowd, workers_of(crowd.study))):
        raise Refusal("Nobody is owed a bonus.")
    crowd.workers.update(bonus_listed=0)
    for row, amount in due:
        row.worker.bonus_listed = amount
    Worker.objects.bulk_update([row.worker for row, _ in due], ["bonus_listed"], batch_size=500)
    return [f"{row.id},{amount:.2f}" for row, amount in due]


@transaction.atomic
def record_bonuses_paid(crowd: Crowd, by: Account | None) -> int:
    """Prolific pays a list as often as it is pasted, so the next one leaves these amounts out."""
    hold(crowd.study)
    listed = crowd.workers.filter(bonus_listed__gt=0)
    if not (count := listed.update(bonus_paid=F("bonus_paid") + F("bonus_listed"), bonus_listed=0)):
        raise Refusal("No bonus list has been downloaded since the last one was recorded as paid.")
    audit.log(by, f"Recorded the bonuses of {counted(count, 'worker')} as paid", crowd.study)
    return count


def _payable(crowd: Crowd, rows: list[Row]) -> list[Row]:
    own = (row for row in rows if row.worker.crowd_id == crowd.pk)
    return [row for row in own if not row.worker.participant.is_excluded]
