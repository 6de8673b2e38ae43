"""Hands out a workbook for each batch that blindness leaves open."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from annotation.judging.consent import consent_due
from annotation.judging.practice import practice_due
from annotation.models import Assignment, Batch, Participant, Protocol, Study
from annotation.studies.batches import lock
from annotation.studies.blindness import record_sent, waiting_on
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent


@dataclass
class Handout:
    written: dict[Path, str] = field(default_factory=dict)
    """The name of the person whom each is for."""
    kept: list[Path] = field(default_factory=list)
    waiting: int = 0
    cautions: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"Wrote {counted(len(self.written), 'workbook')}."]
        if self.kept:
            lines.append(
                f"Already there, and left alone in case they hold answers: {len(self.kept):,}. "
                "Move them away to get fresh ones."
            )
        if self.waiting:
            lines.append(
                f"Batches held back for blindness: {self.waiting:,}. They open as earlier ones "
                "are handed in, so import those and export again."
            )
        return "\n".join([*lines, *self.cautions])


def unfinished_batches(study: Study) -> QuerySet[Batch]:
    batches = Batch.objects.filter(
        participant__study=study, participant__has_left=False, handed_in_at=None, size__gt=0
    )
    batches = batches.filter(participant__account__is_crowd=False)
    return batches.select_related("participant__account", "participant__study__run").order_by("pk")


def cautions_about(batches: Collection[Batch]) -> list[str]:
    """What the browser would see to for these batches, and their workbooks cannot."""
    cautions = []
    people = {batch.participant for batch in batches}
    if names := _names(person for person in people if consent_due(person)):
        cautions.append(f"Yet to accept the consent text, which no workbook asks for: {names}.")
    if names := _names(batch.participant for batch in batches if practice_due(batch)):
        cautions.append(f"Yet to pass the practice, which is only in the browser: {names}.")
    if any(batch.protocol == Protocol.INDEPENDENT for batch in batches):
        cautions.append(
            "An independent workbook holds none of the answers that it asks for, but NLPGen "
            "cannot tell who sees or fills it. Its judgements will be reported as “Blindness "
            "not enforced”."
        )
    return cautions


def _names(people: Iterable[Participant]) -> str:
    return ", ".join(sorted(set(map(str, people))))


def export_workbooks(
    study: Study,
    folder: Path,
    annotators: Collection[str] = (),
    by: Account | None = None,
    progress: Progress = silent,
) -> Handout:
    """For these account names, or for everyone."""
    from annotation.imports.workbooks.writing import write_workbook

    batches, handout = _chosen(study, annotators), Handout()
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name a folder to write into.")
    folder.mkdir(parents=True, exist_ok=True)
    for done, batch in enumerate(batches):
        progress(done, len(batches), "Writing workbooks")
        path = folder / _file_name(batch)
        if waiting_on(batch):
            handout.waiting += 1
        elif path.exists():
            handout.kept.append(path)
        else:
            unfinished = path.with_name(f".{path.name}.part")
            try:
                unfinished.touch()  # A folder that cannot be written to must expose nobody.
                write_workbook(unfinished, batch, _send(batch))
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
            handout.written[path] = batch.participant.account.username
    if handout.written:
        handout.cautions = cautions_about(
            [batch for batch in batches if folder / _file_name(batch) in handout.written]
        )
        audit.log(by, f"Exported {counted(len(handout.written), 'workbook')}", study)
    return handout


def _chosen(study: Study, annotators: Collection[str]) -> list[Batch]:
    if study.closed_at:
        raise Refusal(f"The study “{study}” is closed, so no workbook could be read back.")
    people = list(study.participants.real().values_list("account__username", flat=True))
    if not people:
        raise Refusal(f"“{study}” has no annotators yet. Assign some first.")
    if unknown := sorted(set(annotators).difference(people)):
        raise Refusal(f"“{study}” has no annotator {unknown[0]}. It has: {', '.join(people)}.")
    batches = unfinished_batches(study)
    return list(batches.filter(participant__account__username__in=annotators or people))


def _send(batch: Batch) -> list[Assignment]:
    """The items are read between the transactions, which on SQLite make annotators wait."""
    with transaction.atomic():
        lock(batch)
        record_sent(batch, [])  # An opened batch is not shuffled again.
    seats = batch.assignments.select_related("item__sentence__paper").order_by("position")
    held = list(seats.defer("item__sentence__paper__outline"))
    record_sent(batch, [seat.item for seat in held])
    return held


def _file_name(batch: Batch) -> str:
    person = batch.participant
    who = slugify(person.account.username, allow_unicode=True)[:30]
    if who != person.account.username:
        who += f"-{person.pseudonym}"  # Two names may have the same slug.
    again = f"-round{batch.round}" if batch.round > 1 else ""
    return f"{who}-{batch.protocol}-{batch.module}{again}-study{person.study_id}.xlsx"
