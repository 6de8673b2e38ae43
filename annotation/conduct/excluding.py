"""Keeping one person's judgements out of every figure, and letting them back in."""

from django.db import transaction

from annotation.conduct.standing import hold_open
from annotation.models import Participant
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account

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
def restore(participant: Participant, reason: str, by: Account | None) -> None:
    reason = _begin(participant, reason)
    if not participant.exclusion_reason:
        raise Refusal(f"{participant} is not excluded.")
    participant.exclusion_reason = ""
    participant.save(update_fields=["exclusion_reason"])
    audit.log(by, f"{RESTORED}: {reason}", participant.study, participant.account)


def _begin(participant: Participant, reason: str) -> str:
    hold_open(participant.study)
    participant.refresh_from_db(fields=["exclusion_reason"])
    if not reason.strip():
        raise Refusal("Give a reason. It goes in the audit log.")
    return reason.strip()
