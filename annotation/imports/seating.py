"""Finds each row's seat: the one that its annotator holds, or else an empty one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

from annotation.imports.rows import Faults, Given
from annotation.models import Assignment, Batch, Item, Participant, Study
from annotation.stats.tables import ItemKey
from annotation.studies.batches import Share, fill_batches
from annotation.studies.sampling import check_seats
from annotation.studies.seats import excluded, heads
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from pipeline.pending import Pending, pending_or_now

PanelKey = tuple[int, str, int]
"""An item's id, a protocol and a round."""
Holders = dict[int, Assignment]
"""By participant id."""
BatchKey = tuple[int, str, str, int]
"""A participant's id, a protocol, a module and a round."""


class Seating:
    def __init__(
        self,
        study: Study,
        items: Mapping[ItemKey, Item],
        people: Mapping[str, Participant],
        pending: Pending | None = None,
    ) -> None:
        self._study, self._items, self._people, self._pending = study, items, people, pending
        stored = Batch.objects.filter(participant__study=study)
        batches = stored.select_related("participant__account").in_bulk()
        self._batches: dict[BatchKey, Batch] = {}
        for batch in batches.values():
            batch.participant.study = study
            self._batches[batch.participant_id, batch.protocol, batch.module, batch.round] = batch
        self._holders: dict[PanelKey, Holders] = defaultdict(dict)
        for batch_ids in chunked(batches):
            for held in Assignment.objects.filter(batch__in=batch_ids).iterator(10_000):
                held.batch = batch = batches[held.batch_id]
                self._holders[held.item_id, held.protocol, held.round][batch.participant_id] = held

    def seat(self, rows: Sequence[Given], faults: Faults) -> None:
        uncounted = set(excluded(self._study).values_list("pk", flat=True))
        panels = defaultdict(list)
        for row in rows:
            panels[self._key(row)].append(row)
        shares: dict[BatchKey, Share] = defaultdict(list)
        resized = []
        for key, panel in panels.items():
            _, protocol, round = key
            item, holders = self._items[panel[0].item], self._holders[key]
            people = dict.fromkeys(self._people[row.annotator] for row in panel if row.value)
            newcomers = [person for person in people if person.pk not in holders]
            if round == 1 and not item.is_catch:
                with faults.at():
                    holding = [pk for pk, held in holders.items() if not held.is_lapsed]
                    seated = heads([*holding, *(person.pk for person in newcomers)], uncounted)
                    seats = self._seats(item, panel, seated)
                    if seats != item.seats.get(protocol):
                        item.seats = {**item.seats, protocol: seats}
                        resized.append(item)
            taken = {held.seat for held in holders.values()}
            empty = (seat for seat in count(1) if seat not in taken)
            for person, seat in zip(newcomers, empty, strict=False):
                shares[person.pk, protocol, item.module, round].append((item, seat))
        faults.refuse_if_any()
        in_use = {(row.protocol, row.item[0]) for row in rows if row.round == 1}
        with pending_or_now(self._pending) as pending:
            pending.update([*resized, *self._open_the_rest(in_use)], "seats")
            self._give(shares, pending)

    def assignment_of(self, row: Given) -> Assignment:
        if held := self._holders[self._key(row)].get(self._people[row.annotator].pk):
            return held
        raise Refusal(f"{row.about} has gone to someone else.")

    def _give(self, shares: Mapping[BatchKey, Share], pending: Pending) -> None:
        people = {person.pk: person for person in self._people.values()}
        new = {
            key: Batch(participant=people[key[0]], protocol=key[1], module=key[2], round=key[3])
            for key in shares
            if key not in self._batches
        }
        pending.insert_with_ids(list(new.values()))
        self._batches |= new
        by_batch = {self._batches[key]: share for key, share in shares.items()}
        for held in fill_batches(by_batch, pending, go_last=True):
            self._holders[held.item_id, held.protocol, held.round][held.batch.participant_id] = held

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
        elif self._study.design == Study.Design.IMPORTED or self._study.is_random_by_word:
            named = {self._people.get(r.annotator, r.annotator) for r in panel if r.annotator}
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

    def _open_the_rest(self, in_use: set[tuple[str, str]]) -> list[Item]:
        """A drawn sample is judged whole, so the items that the rows miss have empty seats."""
        study, opened = self._study, []
        if study.is_from_table:
            return []
        known = {item.pk: item for item in self._items.values()}
        for protocol, module in in_use:
            unseated = study.items.filter(module=module, is_catch=False).exclude(
                seats__has_key=protocol
            )
            for stored in unseated.only("study", "seats"):
                item = known.setdefault(stored.pk, stored)
                item.seats.setdefault(protocol, study.seats)
                opened.append(item)
        return opened
