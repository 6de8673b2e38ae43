"""A second round of someone's independent work, to measure how stable their answers are."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Assignment, Batch, Exposure, Participant, Protocol, Study
from annotation.studies.batches import Share, fill_batches
from annotation.studies.closing import hold_participant
from annotation.studies.seats import check_seatable, working
from annotation.studies.snapshot import Outdated, Snapshot, until_settled
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.pending import Pending, reserve_ids

REPEAT = 2


def repeatable(study: Study) -> QuerySet[Batch]:
    return Batch.objects.filter(
        participant__in=working(study),
        participant__account__is_crowd=False,
        protocol=Protocol.INDEPENDENT,
        round=1,
        handed_in_at__isnull=False,
    )


def start_repeat(participant: Participant, modules: Collection[str], by: Account | None) -> int:
    """Repeats the handed-in batches of `modules` (by default, all). Gives the number of items.

    Sentences that the person has since verified are left out, as they cannot be blind to them.
    """
    return until_settled(participant.study, lambda: _start(participant, modules, by))


def _start(participant: Participant, modules: Collection[str], by: Account | None) -> int:
    """The seats are made before the transaction, which on SQLite makes annotators wait."""
    study, pending = participant.study, Pending()
    with transaction.atomic():
        hold_participant(participant)
        snapshot = Snapshot(study)
    shares = _shares(participant, modules)
    unopened = [batch.pk for batch in shares if not batch.opened_at]
    pending.insert(batch for batch in shares if batch._state.adding)
    item_ids = {seat.item_id for seat in fill_batches(shares, pending)}
    with pending.transaction():
        snapshot.hold(participant.batches.values_list("pk", flat=True))
        check_seatable(study, [participant.account])
        if item_ids & _exposed(participant) or Batch.objects.filter(pk__in=unopened).exclude(
            opened_at=None
        ):
            raise Outdated
        pending.write()
        count = sum(map(len, shares.values()))
        audit.log(by, f"Started a second round of {count:,} items", study, participant.account)
    return count


def _shares(participant: Participant, modules: Collection[str]) -> dict[Batch, Share]:
    study = participant.study
    check_seatable(study, [participant.account])
    batches = repeatable(study).filter(participant=participant).order_by("pk")
    if missing := set(modules).difference(batches.values_list("module", flat=True)):
        names = ", ".join(sorted(missing))
        raise Refusal(f"{participant} has no handed-in independent batch of {names} to repeat.")
    if not batches:
        raise Refusal(f"{participant} has no handed-in independent batch to repeat.")
    repeated = Assignment.objects.filter(batch__participant=participant, round=REPEAT)
    begun = {
        batch.module: batch
        for batch in participant.batches.filter(protocol=Protocol.INDEPENDENT, round=REPEAT)
    }
    exposed, shares, was_exposed = _exposed(participant), {}, False
    for first in batches.filter(module__in=modules or study.modules):
        seats = first.assignments.filter(item__is_catch=False).select_related("item")
        seats = seats.exclude(item__in=repeated.values("item"))
        was_exposed |= any(seat.item_id in exposed for seat in seats)
        if blind := [(seat.item, seat.seat) for seat in seats if seat.item_id not in exposed]:
            shares[begun.get(first.module) or _repeat_of(first)] = blind
    if was_exposed and not shares:
        raise Refusal(f"{participant} has since been shown the model’s answers to those items.")
    if not shares:
        raise Refusal(f"{participant} already has a second round of those batches.")
    return shares


def _repeat_of(first: Batch) -> Batch:
    batch = Batch(
        participant=first.participant, protocol=first.protocol, module=first.module, round=REPEAT
    )
    reserve_ids([batch])
    return batch


def _exposed(participant: Participant) -> set[int]:
    """The ids of the items whose model answers they have been sent."""
    exposures = Exposure.objects.filter(account=participant.account_id).values("fingerprint")
    items = participant.study.items.filter(fingerprint__in=exposures)
    return set(items.values_list("pk", flat=True))
