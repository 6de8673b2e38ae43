"""Time spent working, without idle gaps. It is what annotators are paid for."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from annotation.models import Participant

LONGEST_READ = timedelta(minutes=5)
"""A longer stay on a page of instructions or practice is taken for a break."""
_MILLISECOND = timedelta(milliseconds=1)


def credit_page(participant: Participant) -> None:
    """Counts the time since the person's last page, unless it was a break."""
    elapsed = _elapsed(participant)
    _credit(participant, elapsed if elapsed <= LONGEST_READ else timedelta())


def credit_reported(participant: Participant, reported_ms: int) -> None:
    """Counts what the judging screen measured, but never more than the clock allows.

    The screen must do the measuring, because it also works while offline.
    """
    _credit(participant, min(reported_ms * _MILLISECOND, _elapsed(participant)))


def _elapsed(participant: Participant) -> timedelta:
    if participant.active_at is None:
        return timedelta()
    return max(timezone.now() - participant.active_at, timedelta())


def _credit(participant: Participant, spent: timedelta) -> None:
    if participant.study.closed_at:
        return
    spent_ms = spent // _MILLISECOND
    # If another tab has moved the clock meanwhile, it has counted this time too.
    unmoved = Participant.objects.filter(pk=participant.pk, active_at=participant.active_at)
    participant.active_at = timezone.now()
    unmoved.update(active_ms=F("active_ms") + spent_ms, active_at=participant.active_at)
    participant.active_ms += spent_ms
