"""Finds each row's seat: the one that its annotator holds, or else an empty one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from annotation.exchange.given import Faults, Given
from annotation.models import Assignment, Item, Participant, Study
from annotation.stats.tables import ItemKey
from annotation.studies.batches import batch_for, seat_in
from annotation.studies.sampling import check_seats
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal

PanelKey = tuple[int, str, int]
"""An item's id, a protocol and a round."""
Holders = dict[int, Assignment]
"""By participant id."""


class Seating:
    def __init__(
        self, study: Study, items: Mapping[ItemKey, Item], people: Mapping[str, Participant]
    ) -> None:
        self._study, self._items, self._people = study, items, people
        self._holders: dict[PanelKey, Holders] = defaultdict(dict)
        for held in Assignment.objects.filter(batch__participant__study=study).prefetch_related(
            "batch"
        ):
            self._holders[held.item_id, held.protocol, held.round][held.batch.participant_id] = held

    def seat(self, rows: Sequence[Given], faults: Faults) -> None:
        panels = defaultdict(list)
        for row in rows:
            panels[self._key(row)].append(row)
        shares = defaultdict(list)
        resized = []
        for key, panel in panels.items():
            _, protocol, round = key
            item, holders = self._items[panel[0].item], self._holders[key]
            people = dict.fromkeys(self._people[row.annotator] for row in panel if row.value)
            newcomers = [person for person in people if person.pk not in holders]
            if round == 1 and not item.is_catch:
                with faults.at():
                    seats = self._seats(item, panel, len(holders) + len(newcomers))
                    if seats != item.seats.get(protocol):
                        item.seats = {**item.seats, protocol: seats}
                        resized.append(item)
            taken = {held.seat for held in holders.values()}
            empty = (seat for seat in count(1) if seat not in taken)
            for person, seat in zip(newcomers, empty, strict=False):
                shares[person, protocol, item.module, round].append((item, seat))
        faults.refuse_if_any()
        _save_seats(resized)
        self._open_the_rest({(row.protocol, row.item[0]) for row in rows if row.round == 1})
        for (person, protocol, module, round), share in shares.items():
            for held in seat_in(batch_for(person, protocol, module, round), share):
                self._holders[held.item_id, protocol, round][person.pk] = held

    def assignment_of(self, row: Given) -> Assignment:
        return self._holders[self._key(row)][self._people[row.annotator].pk]

    def _key(self, row: Given) -> PanelKey:
        return self._items[row.item].pk, row.protocol, row.round

    def _seats(self, item: Item, panel: list[Given], seated: int) -> int:
        last, now = panel[-1], item.seats.get(panel[0].protocol, 0)
        stated = {row.seats for row in panel if row.seats}
        if len(stated) > 1:
            listed = " and ".join(map(str, sorted(stated)))
            raise Refusal(f"{last.place}: the rows for {last.about} give it {listed} seats.")
        if stated:
            seats = max(now, *stated)
        elif self._study.design == Study.Design.IMPORTED:
            named = {row.annotator for row in panel if row.annotator}
            seats = max(now, seated, len(named) + sum(not row.annotator for row in panel))
        else:
            seats = now or max(self._study.seats, seated)
        if seated > seats:
            raise Refusal(self._crowded(panel, seats))
        check_seats(seats)
        return seats

    def _crowded(self, panel: list[Given], seats: int) -> str:
        holders = self._holders[self._key(panel[0])]
        extra = [r for r in panel if r.value and self._people[r.annotator].pk not in holders]
        row = (extra or panel)[-1]
        return (
            f"{row.place}: there is no seat for “{row.annotator}” on {row.about}, which has "
            f"{seats} under {row.protocol}. Check the name, or give a larger number as “seats”."
        )

    def _open_the_rest(self, in_use: set[tuple[str, str]]) -> None:
        """A drawn sample is judged whole, so the items that the rows miss have empty seats."""
        study = self._study
        if study.design == Study.Design.IMPORTED:
            return
        for protocol, module in in_use:
            unseated = study.items.filter(module=module, is_catch=False).exclude(
                seats__has_key=protocol
            )
            items = list(unseated.only("study", "seats"))
            for item in items:
                item.seats[protocol] = study.seats
            _save_seats(items)


def _save_seats(items: Iterable[Item]) -> None:
    alike = defaultdict(set)
    for item in items:
        alike[tuple(sorted(item.seats.items()))].add(item.pk)
    for seats, item_ids in alike.items():
        for chunk in chunked(item_ids):
            Item.objects.filter(pk__in=chunk).update(seats=dict(seats))
