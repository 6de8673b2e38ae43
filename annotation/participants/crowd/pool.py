"""Which empty seats go to the next person who joins."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from django.db.models import Count
from django.utils import timezone

from annotation.models import Assignment, Crowd, Exposure, Protocol
from annotation.studies.assigning import Allocation, resize
from annotation.studies.dealing import deal, seat_groups
from annotation.studies.seats import counted_seats
from nlpgen_site.models import Account

SHARES_PLANNED, PLAN_LASTS = 40, timedelta(seconds=5)
"""Reading every item is the slowest part of joining, so in a rush one reading serves many."""
Share = list[tuple[int, Sequence[str], list[int]]]
"""For some linked modules: how many people their items still need, and which sentences."""


class Need(NamedTuple):
    """What a sentence's linked items still need."""

    people: int
    unit: tuple[str, ...]
    items: int


def share_for(crowd: Crowd, account: Account, is_known: bool) -> Allocation:
    """Call it while the study is held. Only someone who `is_known` can have met a text before."""
    if is_known and (met := _met(account, crowd.protocol)):
        return _dealt(crowd, next(_shares(crowd, met), []), account)[0]
    now = timezone.now()
    if crowd.planned and crowd.planned_at and now - crowd.planned_at < PLAN_LASTS:
        allocation, is_as_planned = _dealt(crowd, crowd.planned.pop(0), account)
        if is_as_planned and len(allocation.seatings) >= crowd.items - 1:
            crowd.save(update_fields=["planned"])
            return allocation
    first, *crowd.planned = list(islice(_shares(crowd), SHARES_PLANNED)) or [[]]
    crowd.planned_at = now
    crowd.save(update_fields=["planned", "planned_at"])
    return _dealt(crowd, first, account)[0]


def places_left(crowd: Crowd) -> int:
    """How many more people would fill every seat, if each finished their share."""
    return sum(1 for _ in _shares(crowd))


def _dealt(crowd: Crowd, share: Share, account: Account) -> tuple[Allocation, bool]:
    """Only seats that are empty now are dealt. It also tells whether the plan still holds."""
    study, protocol = crowd.study, crowd.protocol
    allocation, is_as_planned = Allocation(protocol), True
    for people, unit, sentence_ids in share:
        groups = seat_groups(study, protocol, unit, sentence_ids)
        for group in groups:
            allocation.resized += resize(group, protocol, None, study.seats)
            is_as_planned &= len(group.empty_seats(protocol)) == people
        allocation.seatings += deal(groups, protocol, [account.pk], Counter(), (), random.Random())
    return allocation, is_as_planned


def _shares(crowd: Crowd, barred: Collection[int] = ()) -> Iterator[Share]:
    """One for each person in turn, until no seat is empty.

    The emptiest items go first, so that all fill evenly. Among those it is one module after
    another, so that a person has few instructions to learn.
    """
    needs, order = _needs(crowd, barred), crowd.study.scheme.module_names
    while True:
        taken, room = {}, crowd.items
        for need in sorted(needs, key=lambda n: (-n.people, order.index(n.unit[0]), -n.items)):
            if count := min(len(needs[need]), room // need.items):
                taken[need] = [_pop_any(needs[need]) for _ in range(count)]
                room -= count * need.items
        if not taken:
            return
        yield [(need.people, need.unit, sentence_ids) for need, sentence_ids in taken.items()]
        for need, sentence_ids in taken.items():
            if need.people > 1:
                needs[need._replace(people=need.people - 1)] += sentence_ids


def _pop_any(ids: list[int]) -> int:
    """Not by the study's seed, which is published."""
    place = random.randrange(len(ids))
    ids[place], ids[-1] = ids[-1], ids[place]
    return ids.pop()


def _needs(crowd: Crowd, barred: Collection[int]) -> dict[Need, list[int]]:
    """Sentence ids. `barred` holds fingerprints."""
    study, protocol = crowd.study, crowd.protocol
    seats = counted_seats(study).filter(protocol=protocol)
    taken = dict(seats.values_list("item").annotate(Count("pk")))
    units = {name: study.scheme.unit(name) for name in crowd.modules}
    items = study.items.filter(module__in=crowd.modules, is_catch=False)
    empty = defaultdict(list)
    for pk, module, sentence_id, fingerprint, wanted in items.values_list(
        "pk", "module", "sentence", "fingerprint", f"seats__{protocol}"
    ):
        people = (study.seats if wanted is None else wanted) - taken.get(pk, 0)
        if people > 0 and fingerprint not in barred:
            empty[units[module], sentence_id].append(people)
    needs = defaultdict(list)
    for (unit, sentence_id), people in empty.items():
        needs[Need(min(people), unit, len(people))].append(sentence_id)
    return needs


def _met(account: Account, protocol: str) -> set[int]:
    """A text that they hold in any study is not dealt again. So nobody judges an item twice, and
    no batch of theirs waits on one in another study."""
    held = Assignment.objects.filter(batch__participant__account=account)
    met = set(held.values_list("item__fingerprint", flat=True))
    if protocol == Protocol.INDEPENDENT:
        met.update(Exposure.objects.filter(account=account).values_list("fingerprint", flat=True))
    return met
