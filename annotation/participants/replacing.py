"""Someone drops out: their finished work stays, and the rest moves to others."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F, Q, Value
from django.utils import timezone

from annotation.models import Assignment, Batch, Exposure, Participant, Protocol, Study
from annotation.studies.assigning import (
    Allocation,
    barred_pairs,
    check_still_fit,
    stage_allocations,
)
from annotation.studies.batches import lock
from annotation.studies.closing import hold_participant
from annotation.studies.dealing import SeatGroup, Seating, deal, seat_groups
from annotation.studies.newcomers import accounts_for
from annotation.studies.seats import check_seatable, held_seats
from annotation.studies.snapshot import Snapshot, until_settled
from annotation.studies.unseating import unseat
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from pipeline.bulk import copy_rows, listed
from pipeline.pending import Pending

HALF_FINISHED = "Part of a set of linked items, left unfinished and handed on whole."
OVERTAKEN = "Given while the item was being handed on."
REDONE = "Handed on to be judged again."

Unit = tuple[str, ...]
Unfinished = dict[tuple[str, Unit], dict[int, list[Assignment]]]
"""By protocol and linked modules, then by sentence."""


@dataclass
class Handover:
    moved: Counter[Account] = field(default_factory=Counter)
    left_empty: int = 0
    set_aside: int = 0

    def __str__(self) -> str:
        lines = [f"{who} takes over {counted(n, 'item')}." for who, n in self.moved.items()]
        if self.set_aside:
            lines.append(f"Set aside, to be redone: {counted(self.set_aside, 'answer')}.")
        if self.left_empty:
            lines.append(f"Left empty, for you to assign: {counted(self.left_empty, 'seat')}.")
        return " ".join(lines) or "Nothing was left to hand over."


class _Vacancy(SeatGroup):
    """Offers only the leaver's place, whatever other seats are empty."""

    def empty_seats(self, protocol: str) -> list[int]:
        return [0]


def replace(
    leaver: Participant,
    successors: Sequence[Account],
    by: Account | None,
    redo_all: bool = False,
    newcomers: Sequence[str] = (),
) -> Handover:
    """Seats that no successor may take are left empty, as all are when none is named.

    With `redo_all`, the finished seats of an excluded person move too. `newcomers` names further
    successors, whose accounts are made unless it is refused.
    """

    def attempt() -> Handover:
        everyone = dict.fromkeys([*successors, *accounts_for(newcomers).values()])
        return _replace(leaver, list(everyone), by, redo_all)

    return until_settled(leaver.study, attempt)


def _replace(
    leaver: Participant, successors: Sequence[Account], by: Account | None, redo_all: bool
) -> Handover:
    """All is worked out before the transaction, which on SQLite makes annotators wait."""
    study, pending = leaver.study, Pending()
    with transaction.atomic():
        hold_participant(leaver)
        snapshot, began = Snapshot(study), timezone.now()
    _check(leaver, successors, redo_all)
    unfinished = _unfinished(leaver, redo_all)
    may_be_refilled = leaver.is_excluded or leaver.account.is_crowd
    vacant = _not_refilled(study, unfinished) if may_be_refilled else unfinished
    allocations = [
        Allocation(protocol, list(_inherited(study, protocol, vacant, successors)))
        for protocol in Protocol.values
    ]
    freed, on_offer = _seats_in(unfinished), len(_seats_in(vacant))
    loads = sum((allocation.loads for allocation in allocations), Counter[int]())
    if on_offer and successors and not loads:
        raise Refusal(
            f"None of {leaver}’s items can go to {', '.join(map(str, successors))}: they already "
            "judge the same items, or could not be blind to them. Choose someone else."
        )
    grown = stage_allocations(study, allocations, successors, by, pending)
    item_ids = defaultdict(set)
    for seat in freed:
        item_ids[seat.protocol, seat.item.module].add(seat.item_id)
    own, reason = list(leaver.batches.all()), REDONE if redo_all else HALF_FINISHED
    with pending.transaction():
        snapshot.hold([batch.pk for batch in (*own, *grown)])
        check_still_fit(study, allocations, successors, grown)
        set_aside = sum(release(b, item_ids[b.protocol, b.module], reason) for b in own)
        # Starting again instead would never end while they go on judging.
        leaver.set_aside.filter(reason=HALF_FINISHED, judged_at__gte=began).update(reason=OVERTAKEN)
        _record_leaving(leaver, len(freed), by, redo_all)
        pending.write()
    moved = Counter({account: loads[account.pk] for account in successors})
    return Handover(moved, on_offer - loads.total(), set_aside)


def _record_leaving(leaver: Participant, freed: int, by: Account | None, redo_all: bool) -> None:
    leaver.batches.filter(size=0).delete()
    leaver.has_left = True
    leaver.seats_given_up += freed
    leaver.save(update_fields=["has_left", "seats_given_up"])
    action = "Handed on all of an excluded person’s work" if redo_all else "Recorded a drop-out"
    audit.log(by, f"{action}, which freed {counted(freed, 'seat')}", leaver.study, leaver.account)


def _check(leaver: Participant, successors: Sequence[Account], redo_all: bool) -> None:
    if redo_all and not leaver.exclusion_reason:
        raise Refusal(f"Exclude {leaver}, with a reason, before their finished work is redone.")
    if leaver.has_left and not redo_all:
        raise Refusal(f"{leaver} has already left this study.")
    if leaver.account in successors:
        raise Refusal(f"{leaver} cannot be their own replacement.")
    check_seatable(leaver.study, successors)


def _unfinished(leaver: Participant, redo_all: bool) -> Unfinished:
    scheme = leaver.study.scheme
    held = held_seats(leaver.study).filter(batch__participant=leaver)
    linked = defaultdict(list)
    for seat in (
        held.select_related("item").defer("item__inputs", "item__reasoning").order_by("item")
    ):
        linked[seat.protocol, scheme.unit(seat.item.module), seat.item.sentence_id].append(seat)
    unfinished: Unfinished = defaultdict(dict)
    for (protocol, unit, sentence_id), seats in linked.items():
        if redo_all or not all(seat.is_answered for seat in seats):
            unfinished[protocol, unit][sentence_id] = seats
    return unfinished


def _not_refilled(study: Study, unfinished: Unfinished) -> Unfinished:
    """Excluded and lapsed seats count as empty, so others may have been given them already."""
    vacant: Unfinished = {}
    for (protocol, unit), by_sentence in unfinished.items():
        short = [g for g in seat_groups(study, protocol, unit) if g.empty_seats(protocol)]
        item_ids = {item.pk for group in short for item in group.items}
        vacant[protocol, unit] = {
            sentence_id: wanted
            for sentence_id, seats in by_sentence.items()
            if (wanted := [seat for seat in seats if seat.item_id in item_ids])
        }
    return vacant


def _seats_in(unfinished: Unfinished) -> list[Assignment]:
    return [seat for unit in unfinished.values() for seats in unit.values() for seat in seats]


def _inherited(
    study: Study, protocol: str, unfinished: Unfinished, successors: Sequence[Account]
) -> Iterator[Seating]:
    loads, chance = Counter[int](), random.Random(f"{study.seed}:{protocol}")
    for (under, unit), by_sentence in unfinished.items():
        if under != protocol:
            continue
        numbers = {a.item_id: a.seat for seats in by_sentence.values() for a in seats}
        # From the assignments themselves: an imported pair may have other people in each half.
        holders = defaultdict(list)
        seated = held_seats(study).filter(item__module__in=unit, protocol=protocol)
        for at, who in seated.values_list("item__sentence", "batch__participant__account"):
            holders[at].append(who)
        vacancies: list[SeatGroup] = [
            _Vacancy([seat.item for seat in seats], dict(enumerate(holders[sentence_id], 1)))
            for sentence_id, seats in by_sentence.items()
        ]
        barred = barred_pairs(study, protocol, unit, successors)
        for dealt in deal(vacancies, protocol, (a.pk for a in successors), loads, barred, chance):
            yield Seating(dealt.account_id, dealt.item, numbers[dealt.item.pk])


def release(batch: Batch, item_ids: set[int], reason: str) -> int:
    """Repeats of a freed item go with it, and so do unanswered repeats and catch trials."""
    lock(batch)
    seats = batch.assignments.filter(Q(is_answered=False) | Q(item__in=listed(item_ids)))
    scheme = batch.study.scheme
    was_sent = batch.protocol == Protocol.INDEPENDENT and batch.opened_at
    if was_sent and scheme.needs(scheme.module(batch.module)):
        # Their inputs gave earlier answers away, and these seats were the only record of it.
        who, sentence = Value(batch.participant.account_id), F("item__fingerprint")
        copy_rows(Exposure, seats, skip_known=True, account_id=who, fingerprint=sentence)
    return unseat(batch, seats, reason)
