from django.db import transaction
from django.db.models import Q

from annotation.demo.contents import demo_corpus
from annotation.studies.closing import clear_up_after
from nlpgen_site import audit
from nlpgen_site.models import Account, AuditEntry
from pipeline.deleting import delete_corpus

REMOVED = "Removed the demo"


def remove_demo(by: Account | None) -> None:
    clear_demo()
    audit.log(by, REMOVED)


def was_removed() -> bool:
    return AuditEntry.objects.filter(action=REMOVED).exists()


def clear_demo() -> None:
    """Deletes the demo's papers, whatever was made from them, and its accounts."""
    corpus = demo_corpus()
    if corpus is None:
        return
    with transaction.atomic():
        studies = corpus.studies.all()
        AuditEntry.objects.filter(subject__in=[audit.subject_of(s) for s in studies]).delete()
        deleted = list(studies)
        studies.delete()
        for study in deleted:
            clear_up_after(study)
        accounts = Account.objects.filter(is_demo=True, participations=None)
        AuditEntry.objects.filter(Q(actor__in=accounts) | Q(person__in=accounts)).delete()
        accounts.delete()
    delete_corpus(corpus, by=None)
