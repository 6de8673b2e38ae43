"""Erasing someone who withdraws consent. Only the fact of it stays, with no name."""

import secrets
from collections.abc import Collection

from django.db import connection, transaction
from django.db.models import QuerySet

from annotation.models import Assignment, Exposure, Judgement, Participant, Study
from annotation.participants.excluding import EXCLUDED, RESTORED
from annotation.participants.job_files import discard_leftovers, refuse_while_busy
from annotation.participants.name_matches import BLOT as BLOT
from annotation.participants.name_matches import blot_out
from annotation.studies.closing import hold_participant, lock_batches
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account, AuditEntry, SignInLink
from nlpgen_site.plurals import counted
from pipeline.bulk import delete_rows

BEYOND_REACH = (
    "Backups, and exports or workbooks that were downloaded or written elsewhere, still hold "
    "their work. Replace those yourself."
)


def erase_from_study(
    participant: Participant, by: Account | None, mentions: Collection[str] | None = None
) -> int:
    """Gives the number of judgements erased. Their seats are empty afterwards.

    `mentions` has the keys of those to blot out in what others typed. By default, all are.
    """
    with transaction.atomic():
        _overwrite_what_is_deleted()
        count = _erase(participant, by, mentions)
        if participant.account.is_crowd and not participant.account.participations.exists():
            _strip(participant.account)
        discard_leftovers([participant.study])
    return count


def erase_everywhere(
    account: Account, by: Account | None, mentions: Collection[str] | None = None
) -> int:
    """From every study. The account is left with no name, and nobody can sign in to it."""
    if account.is_pi:
        raise Refusal(f"{account} is a PI. Make them an annotator before erasing the account.")
    with transaction.atomic():
        _overwrite_what_is_deleted()
        participations = list(account.participations.select_related("study").order_by("study"))
        count = sum(_erase(participant, by, mentions) for participant in participations)
        _forget(AuditEntry.objects.filter(person=account))
        _strip(account)
        audit.log(by, "Erased an account’s personal details")
        discard_leftovers([participant.study for participant in participations])
    return count


def _erase(participant: Participant, by: Account | None, mentions: Collection[str] | None) -> int:
    study = participant.study
    hold_participant(participant)
    refuse_while_busy(study)
    lock_batches(study)
    judged = Judgement.objects.filter(assignment__batch__participant=participant, is_current=True)
    count = judged.count() + participant.set_aside.filter(was_current=True).count()
    _forget(AuditEntry.objects.filter(subject=audit.subject_of(study), person=participant.account))
    blot_out(participant, mentions)
    highest = max(study.highest_erased_number, participant.number)
    Study.objects.filter(pk=study.pk).update(highest_erased_number=highest)
    # The cascade would load every seat and judgement, while annotators wait.
    delete_rows(Judgement.objects.filter(assignment__batch__participant=participant))
    delete_rows(Assignment.objects.filter(batch__participant=participant))
    participant.delete()
    audit.log(
        by, f"Erased a person who withdrew consent, with {counted(count, 'judgement')}", study
    )
    return count


def _forget(entries: QuerySet[AuditEntry]) -> None:
    for action in (EXCLUDED, RESTORED):
        entries.filter(action__startswith=action).update(action=action)
    entries.update(person=None)


def _strip(account: Account) -> None:
    """The row stays, because the log must not credit what it did to the command line."""
    account.username = f"erased-{secrets.token_hex(4)}"
    account.email = account.first_name = account.last_name = ""
    account.last_login, account.crowd_id, account.is_active = None, None, False
    account.set_unusable_password()
    account.save()
    SignInLink.objects.filter(account=account).delete()
    Exposure.objects.filter(account=account).delete()


def _overwrite_what_is_deleted() -> None:
    """SQLite would leave the rows readable in its free pages and its write-ahead log."""
    if connection.vendor == "sqlite":
        _pragma("secure_delete = ON")
        transaction.on_commit(lambda: _pragma("wal_checkpoint(TRUNCATE)"), robust=True)


def _pragma(setting: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {setting}")
