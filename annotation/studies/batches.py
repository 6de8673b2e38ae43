"""Making, filling, handing in and reopening batches."""

import random
from collections.abc import Mapping
from functools import partial

from django.db import transaction
from django.utils import timezone

from annotation.models import Assignment, Batch, Item, Study
from annotation.studies.sides import draw_order
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.pending import Pending

Share = list[tuple[Item, int]]
"""Each an item and a seat number."""


def fill_batches(
    shares: Mapping[Batch, Share], pending: Pending, go_last: bool = False
) -> list[Assignment]:
    """A batch that nobody has opened is shuffled whole. In an opened one the new items go last,
    and what was handed in stays so."""
    moved, added, finished = [], [], []
    for batch, share in shares.items():
        protocol, round = batch.protocol, batch.round
        module = batch.study.scheme.module(batch.module)
        new = [
            Assignment(
                batch=batch,
                item=item,
                protocol=protocol,
                round=round,
                seat=seat,
                is_swapped=draw_order(module, protocol),
            )
            for item, seat in share
        ]
        stays = batch.opened_at or go_last or not batch.size
        earlier = [] if stays else list(batch.assignments.all())
        start = batch.size - len(earlier)
        for position, assignment in enumerate(_in_order(batch, [*earlier, *new]), start):
            assignment.position = position
        moved += earlier
        added += new
        batch.size += len(new)
        if batch.handed_in_at:
            finished.append(batch.pk)
        batch.handed_in_at = None
    if finished:
        pending.then(
            partial(Assignment.objects.filter(batch__in=finished).update, is_handed_in=True)
        )
    pending.update(moved, "position")
    # In the order of their items, which two of the table's indexes follow.
    pending.insert_with_ids(sorted(added, key=lambda assignment: assignment.item_id))
    pending.update(shares, "size", "handed_in_at")
    return added


def lock(batch: Batch) -> None:
    """Holds the batch until the transaction ends, and brings this copy of it up to date."""
    fields = [
        "size",
        "answered",
        "opened_at",
        "was_opened_in_browser",
        "handed_in_at",
        "was_reopened",
    ]
    try:
        batch.refresh_from_db(fields=fields, from_queryset=Batch.objects.select_for_update())
    except Batch.DoesNotExist:
        raise Refusal("That batch has just been handed on or erased.") from None


@transaction.atomic
def hand_in(batch: Batch) -> None:
    lock(batch)
    if batch.handed_in_at:
        return
    batch.study.refresh_from_db(fields=["closed_at"])
    batch.study.refuse_if_closed()
    if left := batch.size - batch.answered:
        items = "1 item has" if left == 1 else f"{left:,} items have"
        raise Refusal(f"{items} no answer yet, so the batch cannot be handed in.")
    batch.handed_in_at = timezone.now()
    batch.save(update_fields=["handed_in_at"])


@transaction.atomic
def reopen(batch: Batch, by: Account | None) -> None:
    lock(batch)
    batch.study.refuse_if_closed()
    if not batch.handed_in_at:
        raise Refusal("That batch has not been handed in.")
    repeats = batch.participant.batches.filter(protocol=batch.protocol, round__gt=batch.round)
    if repeats.filter(handed_in_at=None, size__gt=0).exists():
        raise Refusal("Their answers stay hidden until they have handed in the later round.")
    batch.handed_in_at, batch.was_reopened = None, True
    batch.save(update_fields=["handed_in_at", "was_reopened"])
    batch.assignments.filter(is_handed_in=True).update(is_handed_in=False)
    audit.log(by, f"Reopened the batch {batch}", batch.study, batch.participant.account)


def _in_order(batch: Batch, assignments: list[Assignment]) -> list[Assignment]:
    if batch.study.design == Study.Design.PAPERS:
        # Items were stored in reading order.
        return sorted(assignments, key=lambda assignment: assignment.item_id)
    # Not from the study's seed, which is published: the order must tell an annotator nothing.
    random.shuffle(assignments)
    return assignments
