from annotation.models import Acceptance, ConsentText, Participant
from annotation.studies.busy_sql import unaccepted_consent_id
from nlpgen_site.errors import Refusal


def consent_due(participant: Participant) -> ConsentText | None:
    """The study's latest consent text, unless this person has accepted it."""
    due = unaccepted_consent_id(participant.study_id, participant.pk)
    return None if due is None else ConsentText.objects.get(pk=due)


def accept_consent(participant: Participant, version: str) -> None:
    due = consent_due(participant)
    if due is None:
        return
    if str(due.version) != version:
        raise Refusal("The consent text changed while you were reading. Please read it again.")
    Acceptance.objects.get_or_create(participant=participant, consent=due)
