"""A PI's try at a crowd's share leaves nothing behind."""

from django.db import transaction

from annotation.models import Study
from annotation.models.assignments import PREVIEW
from nlpgen_site.models import AuditEntry


@transaction.atomic
def end_preview(study: Study) -> None:
    if person := study.participants.filter(number=PREVIEW).select_related("account").first():
        person.delete()
        AuditEntry.objects.filter(actor=person.account).delete()
        person.account.delete()
