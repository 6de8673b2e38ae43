import re

from django.apps import apps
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


def describe_subjects(subjects: set[str]) -> dict[str, str]:
    """Their names, as “study Pilot” for study:12. What has been deleted keeps its number."""
    names = {subject: subject.replace(":", " no. ") for subject in subjects}
    for model in apps.get_models():
        pattern = re.compile(rf"{model._meta.model_name}:([0-9]{{1,18}})")
        ids = [match[1] for match in map(pattern.fullmatch, subjects) if match]
        for thing in model._default_manager.filter(pk__in=ids):
            names[subject_of(thing)] = f"{model._meta.model_name} {thing}"
    return names
