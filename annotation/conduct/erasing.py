"""Erasing someone who withdraws consent. Only the fact of it stays, with no name."""

import secrets
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from annotation.conduct.excluding import EXCLUDED, RESTORED
from annotation.conduct.leftovers import discard_leftovers, refuse_while_busy
from annotation.conduct.mentions import renamed
from annotation.conduct.standing import hold_open, lock_batches
from annotation.models import Exposure, Judgement, Participant, Ruling, SetAsideJudgement, Study
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account, AuditEntry, SignInLink
from pipeline.corpora.summary import counted

BLOT = "[erased]"
BEYOND_REACH = (
    "Backups, and exports or workbooks that were downloaded or written elsewhere, still hold "
    "their work. Replace those yourself."
)


def erase_from_study(participant: Participant, by: Account | None) -> int:
    """Gives the number of judgements erased. Their seats are empty afterwards."""
    with transaction.atomic():
        _overwrite_what_is_deleted()
        count = _erase(participant, by)
        discard_leftovers([participant.study])
    return count


def erase_everywhere(account: Account, by: Account | None) -> int:
    """From every study. The account is left with no name, and nobody can sign in to it."""
    if account.is_pi:
        raise Refusal(f"{account} is a PI. Make them an annotator before erasing the account.")
    with transaction.atomic():
        _overwrite_what_is_deleted()
        participations = list(account.participations.select_related("study").order_by("study"))
        count = sum(_erase(participant, by) for participant in participations)
        _forget(AuditEntry.objects.filter(person=account))
        _strip(account)
        audit.log(by, "Erased an account’s personal details")
        discard_leftovers([participant.study for participant in participations])
    return count


def _erase(participant: Participant, by: Account | None) -> int:
    study = participant.study
    hold_open(study)
    refuse_while_busy(study)
    lock_batches(study)
    judged = Judgement.objects.filter(assignment__batch__participant=participant, is_current=True)
    count = judged.count() + participant.set_aside.count()
    _forget(AuditEntry.objects.filter(subject=audit.subject_of(study), person=participant.account))
    _blot_out(participant.account, study)
    highest = max(study.highest_erased_number, participant.number)
    Study.objects.filter(pk=study.pk).update(highest_erased_number=highest)
    participant.delete()
    audit.log(
        by, f"Erased a person who withdrew consent, with {counted(count, 'judgement')}", study
    )
    return count


def _forget(entries: QuerySet[AuditEntry]) -> None:
    for action in (EXCLUDED, RESTORED):
        entries.filter(action__startswith=action).update(action=action)
    entries.update(person=None)


def _blot_out(account: Account, study: Study) -> None:
    """Takes the name out of what was typed about others: reasons, notes and comments."""
    typed: list[tuple[QuerySet[Any], str]] = [
        (study.participants.all(), "exclusion_reason"),
        (Ruling.objects.filter(item__study=study), "note"),
        (Judgement.objects.filter(assignment__batch__participant__study=study), "comment"),
        (SetAsideJudgement.objects.filter(participant__study=study), "comment"),
    ]
    for rows, column in typed:
        for pk, text in list(rows.exclude(**{column: ""}).values_list("pk", column)):
            if (blotted := renamed(text, {account: BLOT})) != text:
                rows.filter(pk=pk).update(**{column: blotted})
    for entry in AuditEntry.objects.filter(subject=audit.subject_of(study)):
        action, colon, reason = entry.action.partition(": ")
        if action in (EXCLUDED, RESTORED):
            entry.action = action + colon + renamed(reason, {account: BLOT})
            entry.save(update_fields=["action"])


def _strip(account: Account) -> None:
    """The row stays, because the log must not credit what it did to the command line."""
    account.username = f"erased-{secrets.token_hex(4)}"
    account.email = account.first_name = account.last_name = ""
    account.last_login, account.is_active = None, False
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
