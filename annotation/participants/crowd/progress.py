"""Who has joined, each ending's code, and the two ways in which a share ends early."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Crowd, Participant, Worker
from annotation.participants.replacing import release
from annotation.studies.closing import hold_participant
from annotation.studies.lapsing import lapse
from annotation.studies.worker_status import Status
from nlpgen_site import audit


def joined_by(crowd: Crowd) -> QuerySet[Worker]:
    return Worker.objects.filter(crowd=crowd, participant__in=crowd.study.participants.real())


def code_for(crowd: Crowd, status: Status) -> str:
    codes = {
        Status.COMPLETED: crowd.completed_code,
        Status.DECLINED: crowd.declined_code,
        Status.FAILED: crowd.failed_code,
    }
    return codes.get(status, "")


def decline(worker: Worker) -> None:
    """Once their part has ended it does nothing, so a second click finds the same ending."""
    if worker.participant.batches.filter(handed_in_at=None).exists():
        _stop(worker, Worker.Stop.DECLINED, "Declined consent")


def stop_if_out_of_tries(worker: Worker, module: str) -> None:
    attempts = worker.participant.practice_attempts.filter(module=module)
    if len(attempts) >= worker.crowd.practice_tries and not any(one.is_passed for one in attempts):
        _stop(worker, Worker.Stop.FAILED, "Failed practice")


@transaction.atomic
def _stop(worker: Worker, stop: str, action: str) -> None:
    """What they finished stays, and their other seats are free at once."""
    person = worker.participant
    hold_participant(person)
    if person.has_left:
        return
    lapse(person.study, Participant.objects.filter(pk=person.pk))
    for batch in person.batches.order_by("pk"):
        release(batch, set(), action)
    person.batches.filter(size=0).delete()
    person.has_left, worker.stop = True, stop
    person.save(update_fields=["has_left"])
    worker.save(update_fields=["stop"])
    if not person.is_preview:
        audit.log(person.account, action, person.study, person.account)
