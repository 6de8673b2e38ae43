"""Sets one batch's rows against what is stored: new, the same, or a conflict."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.exchange.given import Faults, Given
from annotation.exchange.receipt import Conflict, Receipt
from annotation.exchange.verdicts import answer_in_words, value_in_words
from annotation.models import Assignment, Batch, Item, Judgement
from annotation.studies.batches import hand_in, lock
from annotation.studies.blindness import record_sent
from annotation.studies.judging import Entry, Verdict, record_judgements
from nlpgen_site.chunks import chunked
from pipeline.readers.tables.cells import shortened


@dataclass(frozen=True, slots=True)
class Seated:
    row: Given
    item: Item
    assignment: Assignment
    verdict: Verdict


def merge(batch: Batch, rows: Sequence[Seated], receipt: Receipt, faults: Faults) -> None:
    lock(batch)
    # By id and with no join, which PostgreSQL plans badly while an import outgrows its statistics.
    stored = {
        judgement.assignment_id: judgement
        for ids in chunked(seated.assignment.pk for seated in rows)
        for judgement in Judgement.objects.filter(assignment__in=ids, is_current=True)
    }
    taken, is_disputed = [], False
    for seated in _without_repeats(rows, faults):
        earlier = stored.get(seated.assignment.pk)
        # The annotator may have answered in the browser before the batch was locked.
        seated.assignment.is_answered = earlier is not None
        if earlier is None:
            receipt.added += 1
            taken.append(seated)
        elif _says_nothing_new(seated.verdict, Verdict.of(earlier)):
            receipt.already_there += 1
        elif _only_adds_comment(seated.verdict, earlier) and not batch.handed_in_at:
            receipt.already_there += 1
            receipt.commented += 1
            taken.append(seated)
        else:
            receipt.conflicts.append(_conflict(batch, seated, earlier))
            is_disputed = receipt.is_undecided
            taken += [seated] if receipt.overwrites else []
    if taken and batch.participant.has_left:
        faults.add(taken[0].row.place, f"“{batch.participant}” has left this study.")
        return
    if taken:
        record_sent(batch, [seated.item for seated in taken])
    for source in {seated.row.source for seated in taken}:
        entries = [Entry(s.assignment, s.verdict) for s in taken if s.row.source == source]
        record_judgements(batch, entries, source)
    is_finished = batch.answered == batch.size and (taken or len(rows) >= batch.size)
    if is_finished and not is_disputed and not batch.handed_in_at:
        hand_in(batch)
        receipt.handed_in += 1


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
    return Conflict(row.place, row.annotator, row.about, stored, described(seated.verdict))
