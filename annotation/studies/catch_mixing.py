"""Putting catch trials into batches, at places that give nothing away."""

import random

from django.db.models import Q, QuerySet

from annotation.models import Assignment, Batch, Item, Protocol, Study
from annotation.studies.batches import fill_batches, lock
from annotation.studies.seats import working
from pipeline.pending import pending_or_now

ALREADY_SENT = 30
"""A browser may hold this many of the next items, whose places are best left alone."""


def catch_trials_due(study: Study, protocol: str, module: str, account_id: int) -> QuerySet[Item]:
    """Those that this person's batch lacks."""
    if not study.uses_catch_trials:
        return study.items.none()
    trials = _trials(study, protocol).filter(module=module)
    # A worker's batch must not wait on one in another study, which they may have given up.
    elsewhere = Assignment.objects.filter(
        batch__participant__account=account_id, batch__participant__account__is_crowd=True
    ).exclude(item__study=study)
    trials = trials.exclude(fingerprint__in=elsewhere.values("item__fingerprint"))
    return trials.exclude(assignments__batch__participant__account=account_id)


def mix_in_catch_trials(study: Study) -> None:
    """Gives each unfinished batch those that it lacks. Call it in a transaction."""
    if not study.uses_catch_trials:
        return
    with_trials = Q()
    for protocol in Protocol.values:
        with_trials |= Q(protocol=protocol, module__in=_trials(study, protocol).values("module"))
    batches = Batch.objects.filter(with_trials, participant__in=working(study), round=1)
    for batch in batches.select_related("participant__study").order_by("pk"):
        lock(batch)
        # Added to a batch with nothing left to do, they would be all that there is to see.
        if batch.answered == batch.size:
            continue
        lacking = catch_trials_due(
            study, batch.protocol, batch.module, batch.participant.account_id
        )
        # Everyone gets each trial, so a person's number serves as their seat.
        if share := [(trial, batch.participant.number) for trial in lacking]:
            with pending_or_now(None) as pending:
                fill_batches({batch: share}, pending, go_last=True)
            _scatter(batch, len(share))


def _trials(study: Study, protocol: str) -> QuerySet[Item]:
    """Blind batches get the attention checks."""
    return study.items.filter(is_catch=True, known_answer__isnull=protocol == Protocol.VERIFICATION)


def _scatter(batch: Batch, count: int) -> None:
    """Swaps the last `count` items, which are new, with others that are yet to come."""
    unanswered = batch.assignments.filter(is_answered=False).order_by("position")
    to_come = list(unanswered.values_list("pk", "position"))
    if batch.opened_at:
        to_come = to_come[min(ALREADY_SENT, (len(to_come) - count) // 2) :]
    positions = dict(to_come)
    for place in range(len(to_come) - count, len(to_come)):
        trial, other = to_come[place][0], to_come[random.randint(0, place)][0]
        positions[trial], positions[other] = positions[other], positions[trial]
    moved = [
        Assignment(pk=pk, position=positions[pk]) for pk, was in to_come if positions[pk] != was
    ]
    Assignment.objects.bulk_update(moved, ["position"], batch_size=500)
