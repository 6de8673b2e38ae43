"""Sets one batch's rows against what is stored: new, the same, or a conflict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from django.utils import timezone

from annotation.imports.rows import Faults, Given
from annotation.imports.summary import Conflict, OnConflict, Receipt
from annotation.models import Assignment, Batch, Exposure, Item, Judgement
from annotation.studies.blindness import exposures_from
from annotation.studies.cells import answer_in_words, value_in_words
from annotation.studies.judgements import Entry, Verdict, record_judgements
from nlpgen_site.chunks import chunked
from pipeline.pending import Pending
from pipeline.readers.tables.cells import shortened

_PROGRESS = ("answered", "opened_at", "handed_in_at")


@dataclass(frozen=True, slots=True)
class Seated:
    row: Given
    item: Item
    assignment: Assignment
    verdict: Verdict

    @property
    def entry(self) -> Entry:
        return Entry(self.assignment, self.verdict, is_swapped=self.row.is_swapped)


class _Fate(Enum):
    ADDED = auto()
    SAME = auto()
    COMMENTED = auto()
    CONFLICT = auto()


class Merger:
    """What one batch's rows come to. It is worked out while the annotator may still be judging."""

    def __init__(
        self, batch: Batch, rows: Sequence[Seated], on_conflict: OnConflict, faults: Faults
    ) -> None:
        self.batch, self._on_conflict = batch, on_conflict
        self._covers_batch = len(rows) >= batch.size
        self._was_handed_in = batch.handed_in_at is not None
        self._rows = {seated.assignment.pk: seated for seated in _without_repeats(rows, faults)}
        # By id and with no join, which PostgreSQL plans badly after an import.
        self._stored = {
            judgement.assignment_id: judgement
            for ids in chunked(pk for pk, s in self._rows.items() if not s.assignment._state.adding)
            for judgement in Judgement.objects.filter(assignment__in=ids, is_current=True)
        }
        self._fates: dict[_Fate, set[int]] = defaultdict(set)
        self.taken = [seated for seated in self._rows.values() if self._weigh(seated)]
        if self.taken and batch.participant.has_left:
            faults.add(self.taken[0].row.place, f"“{batch.participant}” has left this study.")
            self.taken = []
        if self.taken:
            batch.answered += self.added
            batch.opened_at = batch.opened_at or timezone.now()
        self._hand_in_if_finished()

    def earlier(self, seated: Seated) -> Judgement | None:
        return self._stored.get(seated.assignment.pk)

    def catch_up(self, meanwhile: Iterable[Judgement]) -> None:
        """Once the rows are stored, weighs again those whose seats were answered meanwhile."""
        for judgement in meanwhile:
            seated = self._rows.get(judgement.assignment_id)
            if seated is None or self.earlier(seated) == judgement:
                continue
            self._stored[judgement.assignment_id] = judgement
            if self._weigh(seated):
                seated.assignment.is_answered = True
                record_judgements(self.batch, [seated.entry], seated.row.source)
        self.batch.answered = self.batch.assignments.filter(is_answered=True).count()
        self._hand_in_if_finished()
        self.batch.save(update_fields=["answered", "handed_in_at"])

    def report(self, receipt: Receipt) -> None:
        fates = self._fates
        receipt.added += self.added
        receipt.already_there += len(fates[_Fate.SAME]) + len(fates[_Fate.COMMENTED])
        receipt.commented += len(fates[_Fate.COMMENTED])
        receipt.handed_in += self.hands_in
        receipt.conflicts += [
            _conflict(self.batch, seated, self._stored[pk])
            for pk, seated in self._rows.items()
            if pk in fates[_Fate.CONFLICT]
        ]

    @property
    def hands_in(self) -> bool:
        return bool(self.batch.handed_in_at) and not self._was_handed_in

    @property
    def added(self) -> int:
        return len(self._fates[_Fate.ADDED])

    @property
    def replaced(self) -> int:
        return len(self._fates[_Fate.CONFLICT]) if self._is_taken(_Fate.CONFLICT) else 0

    def _weigh(self, seated: Seated) -> bool:
        """Whether the row is to be stored."""
        earlier = self.earlier(seated)
        if earlier is None:
            fate = _Fate.ADDED
        elif _says_nothing_new(seated.verdict, Verdict.of(earlier)):
            fate = _Fate.SAME
        elif _only_adds_comment(seated.verdict, earlier) and not (
            self._was_handed_in or seated.assignment.is_handed_in
        ):
            fate = _Fate.COMMENTED
        else:
            fate = _Fate.CONFLICT
        for seats in self._fates.values():
            seats.discard(seated.assignment.pk)
        self._fates[fate].add(seated.assignment.pk)
        return self._is_taken(fate)

    def _is_taken(self, fate: _Fate) -> bool:
        if fate is _Fate.CONFLICT:
            return self._on_conflict == OnConflict.OVERWRITE
        return fate is not _Fate.SAME

    def _hand_in_if_finished(self) -> None:
        batch = self.batch
        is_finished = batch.answered == batch.size and (self.taken or self._covers_batch)
        is_disputed = self._fates[_Fate.CONFLICT] and self._on_conflict == OnConflict.REPORT
        if not self._was_handed_in:
            batch.handed_in_at = timezone.now() if is_finished and not is_disputed else None


def store_merged(mergers: Sequence[Merger], pending: Pending) -> None:
    taken = [(seated, merger.earlier(seated)) for merger in mergers for seated in merger.taken]
    taken.sort(key=lambda pair: pair[0].assignment.pk)
    for seated, earlier in taken:
        seated.assignment.is_answered = True
        if earlier:
            earlier.is_current = False
    pending.update((earlier for _, earlier in taken if earlier), "is_current")
    pending.update((seated.assignment for seated, earlier in taken if not earlier), "is_answered")
    # A seat that is answered meanwhile has this revision already, and is left to `catch_up`.
    pending.insert((_judgement(*pair) for pair in taken), skip_known=True)
    exposures = {row for m in mergers for row in exposures_from(m.batch, (s.item for s in m.taken))}
    pending.insert(
        (Exposure(account_id=pk, fingerprint=mark) for pk, mark in sorted(exposures)),
        skip_known=True,
    )
    pending.update((m.batch for m in mergers if m.taken or m.hands_in), *_PROGRESS)


def _judgement(seated: Seated, earlier: Judgement | None) -> Judgement:
    return Judgement(
        assignment_id=seated.assignment.pk,
        revision=earlier.revision + 1 if earlier else 1,
        value=seated.verdict.value,
        correction=seated.verdict.correction,
        comment=seated.verdict.comment,
        source=seated.row.source,
        is_swapped=seated.entry.order(seated.row.source),
    )


def _says_nothing_new(given: Verdict, stored: Verdict) -> bool:
    """A file without comments does not dispute them, and spreadsheets alter white space."""
    return (
        _spaced(given.value) == _spaced(stored.value)
        and given.correction in (None, stored.correction)
        and _spaced(given.comment) in ("", _spaced(stored.comment))
    )


def _only_adds_comment(given: Verdict, earlier: Judgement) -> bool:
    """Not to an answer from the browser, whose time and blindness a revision would lose."""
    stored = Verdict.of(earlier)
    is_addition = given.correction == stored.correction and _says_nothing_new(stored, given)
    return is_addition and earlier.source in (Judgement.Source.WORKBOOK, Judgement.Source.TABLE)


def _spaced(value: object) -> object:
    return " ".join(value.split()) if isinstance(value, str) else value


def _without_repeats(rows: Sequence[Seated], faults: Faults) -> list[Seated]:
    kept: dict[int, Seated] = {}
    for seated in rows:
        first = kept.setdefault(seated.assignment.pk, seated)
        if _says_nothing_new(first.verdict, seated.verdict):
            kept[seated.assignment.pk] = seated
        elif not _says_nothing_new(seated.verdict, first.verdict):
            row = seated.row
            faults.add(
                row.place,
                f"{shortened(row.value)} conflicts with what “{row.annotator}” says of "
                f"{row.about} in {first.row.place}. Keep one row, or give each its own round.",
            )
    return list(kept.values())


def _conflict(batch: Batch, seated: Seated, earlier: Judgement) -> Conflict:
    module = batch.study.scheme.module(batch.module)

    def described(verdict: Verdict) -> str:
        words = shortened(value_in_words(module, batch.protocol, verdict.value))
        if verdict.correction is not None:
            words += f", corrected to “{answer_in_words(module, verdict.correction)}”"
        return (
            f"{words}, with the comment {shortened(verdict.comment)}" if verdict.comment else words
        )

    row = seated.row
    stored = f"{described(Verdict.of(earlier))} ({earlier.source})"
    given = described(seated.verdict)
    if row.source == Judgement.Source.WORKBOOK and row.is_swapped:
        given += " (this row shows the two texts swapped; both answers are in the table’s order)"
    return Conflict(row.place, row.annotator, row.about, stored, given)
