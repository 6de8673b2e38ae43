"""Keeping one person's judgements out of every figure, and letting them back in."""

from collections.abc import Iterable

from django.db import transaction

from annotation.models import Participant
from annotation.participants.replacing import REDONE
from annotation.studies.catch_mixing import mix_in_catch_trials
from annotation.studies.closing import hold_participant
from annotation.studies.seats import make_room
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted

EXCLUDED, RESTORED = "Excluded a person’s judgements", "Restored a person’s judgements"
"""How the log's entries begin. The reason follows, until the person is erased."""


@transaction.atomic
def exclude(participant: Participant, reason: str, by: Account | None) -> None:
    reason = _begin(participant, reason)
    if participant.exclusion_reason:
        raise Refusal(f"{participant} is already excluded.")
    participant.exclusion_reason = reason
    participant.save(update_fields=["exclusion_reason"])
    audit.log(by, f"{EXCLUDED}: {reason}", participant.study, participant.account)


@transaction.atomic
def exclude_all(people: Iterable[Participant], reason: str, by: Account | None) -> int:
    """Gives how many. Those who were already excluded keep their reason."""
    counting = [person for person in people if not person.is_excluded]
    for person in counting:
        exclude(person, reason, by)
    return len(counting)


@transaction.atomic
def restore(participant: Participant, reason: str, by: Account | None) -> int:
    """Gives the number of items that gain a seat, because theirs was given away meanwhile."""
    reason = _begin(participant, reason)
    if not participant.exclusion_reason:
        raise Refusal(f"{participant} is not excluded.")
    if was_redone(participant):
        raise Refusal(
            f"{participant}’s judgements were set aside for good when their work was handed on to "
            "be judged again, so they cannot be restored."
        )
    participant.exclusion_reason = ""
    participant.save(update_fields=["exclusion_reason"])
    audit.log(by, f"{RESTORED}: {reason}", participant.study, participant.account)
    mix_in_catch_trials(participant.study)
    if raised := make_room(participant.study):
        audit.log(by, f"Added a seat to {counted(raised, 'item')}", participant.study)
    return raised


def was_redone(participant: Participant) -> bool:
    return participant.set_aside.filter(reason=REDONE).exists()


def _begin(participant: Participant, reason: str) -> str:
    hold_participant(participant)
    if not reason.strip():
        raise Refusal("Give a reason. It goes in the audit log.")
    return reason.strip()
