"""Time spent working, without idle gaps. It is what annotators are paid for.

The server times the pages that are read. The judging screen times itself, as it works offline.
"""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from annotation.models import Participant
from annotation.studies.busy_sql import add_active_time

LONGEST_READ = timedelta(minutes=5)
"""A longer stay on a page of instructions or practice is taken for a break."""
_MILLISECOND = timedelta(milliseconds=1)


def credit_page(participant: Participant, next_times_itself: bool = False) -> None:
    """Counts the time since the person's last page, unless it was a break."""
    if participant.study.closed_at:
        return
    now = timezone.now()
    elapsed = now - (participant.active_at or now)
    spent_ms = elapsed // _MILLISECOND if timedelta() < elapsed <= LONGEST_READ else 0
    # If another tab has moved the clock meanwhile, it has counted this time too.
    Participant.objects.filter(pk=participant.pk, active_at=participant.active_at).update(
        active_ms=F("active_ms") + spent_ms,
        active_at=None if next_times_itself else now,
        began_at=participant.began_at or now,
    )


def credit_reported(participant: Participant, reported_ms: int) -> None:
    """Counts what the judging screen measured, however late it arrives.

    Nobody's total passes the time since they began.
    """
    now = timezone.now()
    if participant.began_at is None:
        Participant.objects.filter(pk=participant.pk).update(began_at=now)
        return
    most_ms = max((now - participant.began_at) // _MILLISECOND, participant.active_ms)
    add_active_time(participant.pk, reported_ms, most_ms)
