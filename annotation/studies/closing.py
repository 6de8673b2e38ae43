"""Whether a study is open to change: closing, reopening and deleting it."""

from django.db import transaction
from django.utils import timezone

from annotation.models import (
    Assignment,
    Batch,
    Judgement,
    Participant,
    Ruling,
    SetAsideJudgement,
    Study,
)
from annotation.studies.previews import end_preview
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.bulk import delete_rows


def hold_open(study: Study) -> None:
    """Holds the study until the transaction ends, brings it up to date, and refuses if closed."""
    hold(study)
    study.refuse_if_closed()


def hold_participant(participant: Participant) -> None:
    """Holds their study open, and brings their standing up to date."""
    hold_open(participant.study)
    try:
        participant.refresh_from_db(fields=["exclusion_reason", "has_left", "seats_given_up"])
    except Participant.DoesNotExist:
        raise Refusal("That person has just been erased from this study.") from None


@transaction.atomic
def close_study(study: Study, by: Account | None) -> None:
    hold_open(study)
    end_preview(study)
    lock_batches(study)
    study.closed_at = timezone.now()
    study.save(update_fields=["closed_at"])
    audit.log(by, "Closed the study", study)


@transaction.atomic
def reopen_study(study: Study, by: Account | None) -> None:
    hold(study)
    if not study.closed_at:
        raise Refusal(f"The study “{study}” is not closed.")
    study.closed_at = None
    study.save(update_fields=["closed_at"])
    audit.log(by, "Reopened the study", study)


def has_judgements(study: Study) -> bool:
    people = study.participants.real()
    return (
        Judgement.objects.filter(assignment__batch__participant__in=people).exists()
        or SetAsideJudgement.objects.filter(participant__in=people).exists()
    )


@transaction.atomic
def delete_study(study: Study, by: Account | None) -> None:
    hold_open(study)
    end_preview(study)
    lock_batches(study)
    if has_judgements(study):
        raise Refusal(f"“{study}” has judgements, so it cannot be deleted. Close it instead.")
    audit.log(by, f"Deleted the study “{study}”", study)
    for later in Study.objects.filter(leaves_out=study).select_for_update(no_key=True, of=["self"]):
        later.deleted_pilots.append(study.name)
        later.save(update_fields=["deleted_pilots"])
    # The cascade would load every seat and item, while annotators wait.
    delete_rows(Assignment.objects.filter(batch__participant__study=study))
    Ruling.objects.filter(item__study=study).delete()
    delete_rows(study.items.all())
    study.delete()
    clear_up_after(study)


def clear_up_after(study: Study) -> None:
    """What only a study that has now been deleted had a use for."""
    if study.written_trials:
        study.written_trials.delete()
    # With no study left, there would be no page on which to erase them.
    Account.objects.filter(is_crowd=True, participations=None).update(
        crowd_id=None, is_active=False
    )


def lock_batches(study: Study) -> None:
    """Keeps every annotator's answers out until the transaction ends."""
    batches = Batch.objects.filter(participant__in=study.participants.all())
    list(batches.select_for_update().order_by("pk").values_list("pk"))


def hold(study: Study) -> None:
    """As `hold_open`, for what may also be done to a closed study."""
    try:
        study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
    except Study.DoesNotExist:
        raise Refusal(f"The study “{study}” has just been deleted.") from None
