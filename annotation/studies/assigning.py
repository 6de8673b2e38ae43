"""Giving people the seats of a study's items."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from django.db.models import Sum

from annotation.models import Batch, Item, Participant, Protocol, Study
from annotation.studies.batches import Share, fill_batches
from annotation.studies.blindness import spoiled
from annotation.studies.catch_mixing import catch_trials_due, mix_in_catch_trials
from annotation.studies.dealing import SeatGroup, Seating, deal, seat_groups
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.newcomers import accounts_for, participants_for, save_new
from annotation.studies.sampling import check_seats
from annotation.studies.seats import check_seatable, repeating
from annotation.studies.snapshot import Outdated, Snapshot, until_settled
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from pipeline.bulk import listed
from pipeline.pending import Pending

Who = Mapping[Account, Collection[str]]
"""The modules that each person may judge."""
Roster = Mapping[str, Collection[str]]
"""The same, by the person's name."""


@dataclass
class Allocation:
    """Who would get which seats. Nothing is stored until it is applied."""

    protocol: str
    seatings: list[Seating] = field(default_factory=list)
    resized: list[Item] = field(default_factory=list)
    """The items whose number of seats changes."""
    empty_seats: int = 0
    most_seats: int = 0
    most_heads: int = 0
    """On any one item, so the fewest seats that could be set."""
    catch_trials: Counter[tuple[int, str]] = field(default_factory=Counter)
    """How many come with the seats, by account id and module."""

    @property
    def loads(self) -> Counter[int]:
        """New items, by account id."""
        return Counter(seating.account_id for seating in self.seatings)


def assign(
    study: Study,
    protocol: str,
    accounts: Sequence[Account],
    modules: Collection[str] = (),
    seats: int | None = None,
    by: Account | None = None,
) -> Allocation:
    """Shares the empty seats of `modules` (by default, all) evenly among `accounts`."""
    return assign_by_module(
        study, protocol, dict.fromkeys(accounts, modules or study.modules), seats, by
    )


def assign_by_module(
    study: Study, protocol: str, who: Who, seats: int | None = None, by: Account | None = None
) -> Allocation:
    return until_settled(study, lambda: _assign(study, protocol, who, seats, by))


def assign_by_name(
    study: Study, protocol: str, roster: Roster, seats: int | None, by: Account | None = None
) -> tuple[list[Account], Allocation]:
    """The accounts that are missing are made, unless it is refused."""

    def attempt() -> tuple[list[Account], Allocation]:
        who = {account: roster[name] for account, name in people_in(roster).items()}
        return list(who), _assign(study, protocol, who, seats, by)

    return until_settled(study, attempt)


def people_in(roster: Roster) -> dict[Account, str]:
    """Each person once, under the first spelling of their name. Newcomers are not saved."""
    names: dict[Account, str] = {}
    for name, account in accounts_for(roster).items():
        names.setdefault(account, name)
    return names


def _assign(
    study: Study, protocol: str, who: Who, seats: int | None, by: Account | None
) -> Allocation:
    """The seats are dealt before the transaction, which on SQLite makes annotators wait."""
    lapse_overdue(study)
    snapshot, pending = Snapshot(study), Pending()
    allocation = plan_assignment(study, protocol, who, seats)
    if seats and allocation.resized:
        action = f"Set {counted(len(allocation.resized), 'item')} to {counted(seats, 'seat')}"
        pending.then(partial(audit.log, by, f"{action} under {protocol}", study))
    grown = stage_allocations(study, [allocation], who, by, pending)
    with pending.transaction():
        snapshot.hold([batch.pk for batch in grown])
        check_still_fit(study, [allocation], who, grown)
        pending.write()
    return allocation


def plan_assignment(study: Study, protocol: str, who: Who, seats: int | None = None) -> Allocation:
    """What assigning would do. It refuses anyone who could not be blind to a seat on offer.

    With nobody named, it only sets the seats.
    """
    _check(study, protocol, who, seats)
    allocation = allocate(study, protocol, who, seats, refuse_the_spoiled=True)
    if protocol == Protocol.INDEPENDENT and study.waves.exists():
        loaded = repeating(study).filter(pk__in=list(allocation.loads))
        if names := ", ".join(sorted(map(str, loaded))):
            raise Refusal(
                "New items would show their first answers to those who have not yet handed in "
                f"the second round: {names}. Assign them once they have."
            )
    if not who and not allocation.resized:
        raise Refusal(f"That changes no item’s seats under {protocol}. Name someone to assign.")
    if not allocation.seatings and not allocation.resized:
        holders = study.participants.filter(batches__protocol=protocol)
        busy = set(holders.values_list("account", flat=True))
        if idle := [account for account in who if account.pk not in busy]:
            raise Refusal(
                f"Every seat under {protocol} is taken, so there is nothing for "
                f"{', '.join(sorted(map(str, idle)))}. Add seats, or replace someone."
            )
    return allocation


def allocate(
    study: Study,
    protocol: str,
    who: Who,
    seats: int | None = None,
    refuse_the_spoiled: bool = False,
) -> Allocation:
    """Deals the empty seats. Nobody is given an independent item that they cannot be blind to."""
    check_seatable(study, who)
    allocation = Allocation(protocol)
    chance = random.Random(f"{study.seed}:{protocol}")
    held = study.participants.filter(batches__protocol=protocol, batches__round=1)
    loads = Counter(dict(held.values_list("account_id").annotate(Sum("batches__size"))))
    already = set(loads) if study.waves.exists() else set()
    for unit in dict.fromkeys(study.scheme.unit(name) for name in study.modules):
        people = [account for account, modules in who.items() if set(unit) & set(modules)]
        if who and not people:
            continue
        groups = seat_groups(study, protocol, unit)
        if not who:
            # Seats alone put no protocol into use.
            groups = [group for group in groups if protocol in group.items[0].seats]
        for group in groups:
            allocation.resized += resize(group, protocol, seats, study.seats)
        barred = barred_pairs(study, protocol, unit, people)
        if barred and refuse_the_spoiled:
            # Someone who already judges it blind only passes over the items that they have seen.
            newcomers = [account for account in people if account.pk not in already]
            _refuse_by_name(newcomers, [g for g in groups if g.empty_seats(protocol)], barred)
        allocation.seatings += deal(groups, protocol, (a.pk for a in people), loads, barred, chance)
        allocation.empty_seats += sum(len(g.empty_seats(protocol)) * len(g.items) for g in groups)
        for group in groups:
            allocation.most_seats = max(allocation.most_seats, group.items[0].seats[protocol])
            allocation.most_heads = max(allocation.most_heads, group.heads)
    for account_id, module in {(s.account_id, s.item.module) for s in allocation.seatings}:
        due = catch_trials_due(study, protocol, module, account_id)
        allocation.catch_trials[account_id, module] = due.count()
    return allocation


def stage_allocations(
    study: Study,
    allocations: Sequence[Allocation],
    accounts: Collection[Account],
    by: Account | None,
    pending: Pending,
) -> list[Batch]:
    """At most one for each protocol. Gives the batches that grow."""
    save_new(accounts, pending)
    loaded = {account_id for allocation in allocations for account_id in allocation.loads}
    seated = sorted((account for account in accounts if account.pk in loaded), key=lambda a: a.pk)
    people = participants_for(study, seated, pending)
    grown = [
        batch for each in allocations for batch in stage_seats(study, each, people, by, pending)
    ]
    pending.then(partial(mix_in_catch_trials, study))
    return grown


def check_still_fit(
    study: Study,
    allocations: Sequence[Allocation],
    accounts: Collection[Account],
    grown: Sequence[Batch],
) -> None:
    """For what annotators can have done since the seats were dealt. Call it once they are held."""
    check_seatable(study, accounts)
    unopened = [batch.pk for batch in grown if not batch.opened_at]
    if Batch.objects.filter(pk__in=unopened, opened_at__isnull=False).exists():
        raise Outdated
    for allocation in allocations:
        barred = barred_pairs(study, allocation.protocol, tuple(study.modules), list(accounts))
        if barred and any((s.account_id, s.item.pk) in barred for s in allocation.seatings):
            raise Outdated


def stage_seats(
    study: Study,
    allocation: Allocation,
    people: Mapping[int, Participant],
    by: Account | None,
    pending: Pending,
) -> list[Batch]:
    """For `people` who are already participants, by account id. Gives the batches that grow."""
    protocol = allocation.protocol
    shares: dict[tuple[int, str], Share] = defaultdict(list)
    for seating in allocation.seatings:
        shares[seating.account_id, seating.item.module].append((seating.item, seating.seat))
    seated = listed({people[account_id].pk for account_id, _ in shares})
    stored = Batch.objects.filter(participant__in=seated, protocol=protocol, round=1)
    known = {(batch.participant_id, batch.module): batch for batch in stored}
    filling = []
    for account_id, module in sorted(shares, key=lambda k: (k[0], study.modules.index(k[1]))):
        person, share = people[account_id], shares[account_id, module]
        batch = known.get((person.pk, module)) or Batch(protocol=protocol, module=module)
        batch.participant = person
        if not batch.opened_at:  # Mixed in afterwards, they would have it all shuffled again.
            trials = catch_trials_due(study, protocol, module, account_id)
            share += [(trial, person.number) for trial in trials]
        filling.append((batch, share))
    pending.update(allocation.resized, "seats")
    pending.insert_with_ids([batch for batch, _ in filling if batch.pk is None])
    fill_batches(dict(filling), pending)
    for account_id, load in sorted(allocation.loads.items()):
        action = f"Assigned {load:,} items under {protocol}"
        pending.then(partial(audit.log, by, action, study, people[account_id].account))
    return [batch for batch, _ in filling]


def check_assignable(study: Study, protocol: str, modules: Collection[str]) -> None:
    study.refuse_if_closed()
    if protocol not in Protocol.values:
        raise Refusal(f"The protocol is verification or independent, not “{protocol}”.")
    if protocol == Protocol.VERIFICATION and study.run_id is None:
        raise Refusal("This study has no model answers to verify. Use the independent protocol.")
    for module in set(modules) - set(study.modules):
        raise Refusal(f"This study has no module “{module}”. It has: {', '.join(study.modules)}.")


def _check(study: Study, protocol: str, who: Who, seats: int | None) -> None:
    check_assignable(study, protocol, {name for modules in who.values() for name in modules})
    if not any(who.values()) and (who or seats is None):
        raise Refusal("Name at least one annotator, with at least one module.")
    if seats is not None:
        check_seats(seats)


def resize(group: SeatGroup, protocol: str, seats: int | None, default: int) -> list[Item]:
    """Sets the items' seats under `protocol`, and gives those that changed."""
    if seats is not None and seats < group.heads:
        raise Refusal(f"Some items already have more than {seats} people under {protocol}.")
    changed = []
    for item in group.items:
        wanted = seats or item.seats.get(protocol, default)
        if wanted != item.seats.get(protocol):
            item.seats = {**item.seats, protocol: wanted}
            changed.append(item)
    return changed


def barred_pairs(
    study: Study, protocol: str, unit: tuple[str, ...], people: Sequence[Account]
) -> set[tuple[int, int]]:
    """Account and item ids, where that person could not judge that item under `protocol`."""
    if protocol != Protocol.INDEPENDENT:
        return set()
    return {
        (account.pk, item_id)
        for account in people
        for module in unit
        for item_id in spoiled(
            study.items.filter(module=module), account.pk, study.scheme, module
        ).values_list("pk", flat=True)
    }


def _refuse_by_name(
    people: list[Account], on_offer: list[SeatGroup], barred: set[tuple[int, int]]
) -> None:
    names = {
        str(account)
        for account in people
        for group in on_offer
        if account.pk not in group.seated.values()
        and any((account.pk, item.pk) in barred for item in group.items)
    }
    if names:
        raise Refusal(
            f"{', '.join(sorted(names))} cannot judge this study independently, having already "
            "been shown the model’s answers about some of its items."
        )
