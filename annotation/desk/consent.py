from annotation.models import Acceptance, ConsentText, Participant
from nlpgen_site.errors import Refusal


def consent_due(participant: Participant) -> ConsentText | None:
    """The study's latest consent text, unless this person has accepted it."""
    latest = ConsentText.objects.filter(study_id=participant.study_id).order_by("version").last()
    if latest and not latest.acceptances.filter(participant=participant).exists():
        return latest
    return None


def accept_consent(participant: Participant, version: str) -> None:
    due = consent_due(participant)
    if due is None:
        return
    if str(due.version) != version:
        raise Refusal("The consent text changed while you were reading. Please read it again.")
    Acceptance.objects.get_or_create(participant=participant, consent=due)
