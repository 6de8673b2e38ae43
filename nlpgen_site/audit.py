from django.db.models import Model

from nlpgen_site.models import Account, AuditEntry


def subject_of(thing: Model) -> str:
    return f"{thing._meta.model_name}:{thing.pk}"


def log(
    actor: Account | None, action: str, subject: Model | None = None, person: Account | None = None
) -> None:
    """Call it inside the transaction that does the thing. Name `person` there, not in `action`."""
    AuditEntry.objects.create(
        actor=actor, action=action, subject=subject_of(subject) if subject else "", person=person
    )
