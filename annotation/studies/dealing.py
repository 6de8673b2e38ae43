"""Shares empty seats among people: even loads, varied panels, and linked items kept together."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice

from annotation.models import Item, Study
from annotation.studies.seats import excluded, heads, held_seats
from pipeline.bulk import listed


@dataclass
class SeatGroup:
    """The items of one sentence that the same people must judge, and who sits on them so far."""

    items: list[Item]
    seated: dict[int, int] = field(default_factory=dict)
    """Account ids, by seat."""
    excluded: Collection[int] = ()
    """The ids of the accounts whose seats count as empty."""

    @property
    def heads(self) -> int:
        return heads(self.seated.values(), self.excluded)

    def empty_seats(self, protocol: str) -> list[int]:
        """A number that nobody has, for each head that is missing."""
        seats = max(item.seats.get(protocol, 0) for item in self.items)
        unused = (seat for seat in count(1) if seat not in self.seated)
        return list(islice(unused, max(0, seats - self.heads)))


@dataclass(frozen=True)
class Seating:
    account_id: int
    item: Item
    seat: int


def seat_groups(
    study: Study,
    protocol: str,
    modules: Collection[str],
    sentence_ids: Collection[int] | None = None,
) -> list[SeatGroup]:
    """The groups of these modules' items, each with its present holders."""
    holders: dict[int, dict[int, int]] = defaultdict(dict)
    lapsed = defaultdict[int, set[int]](set)
    held = held_seats(study).filter(item__module__in=modules, protocol=protocol)
    items = study.items.filter(module__in=modules, is_catch=False)
    if sentence_ids is not None:
        held = held.filter(item__sentence__in=listed(sentence_ids))
        items = items.filter(sentence__in=listed(sentence_ids))
    for item_id, seat, account_id, is_lapsed in held.values_list(
        "item", "seat", "batch__participant__account", "is_lapsed"
    ):
        holders[item_id][seat] = account_id
        if is_lapsed:
            lapsed[item_id].add(account_id)
    uncounted = set(excluded(study).values_list("account", flat=True) if holders else ())
    groups: dict[tuple[int, frozenset[int]], SeatGroup] = {}
    for item in items.only("study", "module", "sentence", "seats").order_by("pk"):
        # An imported pair may have other people in each half, and is then two groups.
        key = item.sentence_id, frozenset(holders[item.pk].values()) - lapsed[item.pk]
        group = groups.setdefault(key, SeatGroup([], excluded=uncounted))
        group.items.append(item)
        group.seated |= holders[item.pk]
        if lapsed[item.pk]:
            group.excluded = {*group.excluded, *lapsed[item.pk]}
    return list(groups.values())


def deal(
    panels: list[SeatGroup],
    protocol: str,
    people: Iterable[int],
    loads: Counter[int],
    barred: Collection[tuple[int, int]],
    chance: random.Random,
) -> Iterator[Seating]:
    """Fills what seats it can, and adds them to `loads`, the people's loads in the whole study.

    `barred` holds pairs of account id and item id. Nobody takes two seats of one item.
    """
    here = Counter[int]()
    by_sentence = defaultdict[int, set[int]](set)
    for group in panels:
        here.update(dict.fromkeys(group.seated.values(), len(group.items)))
        by_sentence[group.items[0].sentence_id].update(group.seated.values())
    people = sorted(people)
    # The heavier groups go first, which leaves the lighter ones to even things out.
    for group in sorted(panels, key=lambda group: (-len(group.items), chance.random())):
        free = [
            person
            for person in people
            if person not in group.seated.values()
            and not any((person, item.pk) in barred for item in group.items)
        ]
        on_other_half = by_sentence[group.items[0].sentence_id]
        free.sort(key=lambda p: (p not in on_other_half, here[p], loads[p], chance.random()))
        for seat, person in zip(group.empty_seats(protocol), free, strict=False):
            group.seated[seat] = person
            on_other_half.add(person)
            here[person] += len(group.items)
            loads[person] += len(group.items)
            yield from (Seating(person, item, seat) for item in group.items)
