"""Shares empty seats among people: even loads, varied panels, and linked items kept together."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from annotation.models import Assignment, Item, Study


@dataclass
class Panel:
    """The items of one sentence that the same people must judge, and who sits on them so far."""

    items: list[Item]
    seated: dict[int, int] = field(default_factory=dict)
    """Account ids, by seat."""

    def empty_seats(self, protocol: str) -> list[int]:
        seats = max(item.seats.get(protocol, 0) for item in self.items)
        return [seat for seat in range(1, seats + 1) if seat not in self.seated]


@dataclass(frozen=True)
class Seating:
    account_id: int
    item: Item
    seat: int


def panels_of(study: Study, protocol: str, modules: Collection[str]) -> list[Panel]:
    """The panels of these modules' items, each with its present holders."""
    items = study.items.filter(module__in=modules, is_catch=False)
    by_sentence: dict[int, Panel] = {}
    for item in items.only("study", "module", "sentence", "seats").order_by("pk"):
        by_sentence.setdefault(item.sentence_id, Panel([])).items.append(item)
    held = Assignment.objects.filter(item__in=items, protocol=protocol, round=1)
    columns = ("item__sentence_id", "seat", "batch__participant__account_id")
    for sentence_id, seat, account_id in held.values_list(*columns):
        by_sentence[sentence_id].seated[seat] = account_id
    return list(by_sentence.values())


def deal(
    panels: list[Panel],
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
    for panel in panels:
        here.update(dict.fromkeys(panel.seated.values(), len(panel.items)))
    people = sorted(people)
    # The heavier panels go first, which leaves the lighter ones to even things out.
    for panel in sorted(panels, key=lambda panel: (-len(panel.items), chance.random())):
        free = [
            person
            for person in people
            if person not in panel.seated.values()
            and not any((person, item.pk) in barred for item in panel.items)
        ]
        free.sort(key=lambda person: (here[person], loads[person], chance.random()))
        for seat, person in zip(panel.empty_seats(protocol), free, strict=False):
            panel.seated[seat] = person
            here[person] += len(panel.items)
            loads[person] += len(panel.items)
            yield from (Seating(person, item, seat) for item in panel.items)
