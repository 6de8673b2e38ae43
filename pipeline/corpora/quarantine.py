from django.db import transaction

from nlpgen_site.audit import log
from nlpgen_site.models import Account
from pipeline.models import Paper


def release(paper: Paper, by: Account | None) -> None:
    """Lets later runs and studies take a paper that failed the coverage check."""
    with transaction.atomic():
        if (
            Paper.objects.filter(pk=paper.pk)
            .exclude(quarantine_reason="")
            .update(quarantine_reason="")
        ):
            log(by, f"Released “{paper}” from quarantine ({paper.quarantine_reason})", paper.corpus)
