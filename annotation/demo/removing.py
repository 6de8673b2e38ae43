from contextlib import suppress

from django.db import transaction
from django.db.models import Q

from annotation.demo.contents import TABLE
from annotation.studies.closing import clear_up_after
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account, AuditEntry
from pipeline.deleting import delete_corpus
from pipeline.models import Corpus
from pipeline.scheme_store import delete_scheme

REMOVED = "Removed the demo"


def remove_demo(by: Account | None) -> None:
    clear_demo()
    audit.log(by, REMOVED)


def was_removed() -> bool:
    return AuditEntry.objects.filter(action=REMOVED).exists()


def clear_demo() -> None:
    """Deletes the demo's papers and table, whatever was made from them, and its accounts."""
    for corpus in Corpus.objects.filter(is_demo=True):
        made = corpus.runs.filter(name=TABLE).values_list("scheme_version__name", flat=True)
        schemes = list(made)
        _clear(corpus)
        for name in schemes:
            with suppress(Refusal):  # The lab has used it for texts of its own.
                delete_scheme(name, by=None)


def _clear(corpus: Corpus) -> None:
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
