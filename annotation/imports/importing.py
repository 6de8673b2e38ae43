"""Brings judgements in from tables and workbooks: all of them, or none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from annotation.imports.files import rows_in
from annotation.imports.items import items_for, save_items
from annotation.imports.merging import Merger, Seated, store_merged
from annotation.imports.people import people_for
from annotation.imports.rows import Faults, Given, verdict_in
from annotation.imports.seating import Seating
from annotation.imports.summary import OnConflict, Receipt
from annotation.models import Item, Judgement, Protocol, Study
from annotation.stats.tables import ItemKey
from annotation.studies.judgements import Verdict
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.sampling import unused_study_name
from annotation.studies.snapshot import Snapshot, until_settled
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.models import Run
from pipeline.pending import Pending
from pipeline.readers.tables import ColumnMapping
from pipeline.runs.status import refuse_if_importing


def study_to_fill(name: str, run: Run | None) -> Study:
    """The study of this name or, given a run, a new one that is saved with its first rows."""
    if run is None or Study.objects.filter(name=name.strip()).exists():
        study = named(Study, name)
        if run and study.run_id != run.pk:
            raise Refusal(f"“{study}” is already a study, and not of the run “{run}”.")
        return study
    refuse_if_importing(run)
    return Study(
        name=unused_study_name(name),
        corpus=run.corpus,
        run=run,
        scheme_version=run.scheme_version,
        design=Study.Design.IMPORTED,
    )


def import_judgements(
    paths: Sequence[Path],
    study: Study,
    *,
    on_conflict: OnConflict = OnConflict.REPORT,
    simulated: bool = False,
    mapping: ColumnMapping | None = None,
    by: Account | None = None,
    progress: Progress = silent,
) -> Receipt:
    study.refuse_if_closed()
    notes: list[str] = []
    rows = rows_in(paths, study, mapping, notes, progress)
    if study.pk is None and not any(row.value for row in rows):
        raise Refusal(f"There is no judgement in {', '.join(path.name for path in paths)}.")
    return store_rows(rows, study, notes, on_conflict, simulated, by, progress)


def store_rows(
    rows: Sequence[Given],
    study: Study,
    notes: Sequence[str] = (),
    on_conflict: OnConflict = OnConflict.REPORT,
    simulated: bool = False,
    by: Account | None = None,
    progress: Progress = silent,
) -> Receipt:
    simulated = simulated or any(row.is_simulated for row in rows)

    def attempt() -> Receipt:
        receipt = Receipt(study, on_conflict, notes=list(notes))
        try:
            _store(rows, receipt, simulated, by, progress)
        finally:
            if study._state.adding:
                study.pk = None  # Its id was only reserved.
        return receipt

    return until_settled(study, attempt)


def _store(
    rows: Sequence[Given], receipt: Receipt, simulated: bool, by: Account | None, progress: Progress
) -> None:
    """All is worked out before the transaction, which on SQLite makes annotators wait."""
    study, pending = receipt.study, Pending()
    if study.pk:
        lapse_overdue(study)
    snapshot = Snapshot(study) if study.pk else None
    mergers = _worked_out(rows, receipt, pending, progress)
    with pending.transaction(progress):
        if snapshot is None:
            unused_study_name(study.name)
            if study.run:
                refuse_if_importing(study.run, hold=True)
        meanwhile = snapshot.hold(mergers) if snapshot else {}
        pending.write()
        for batch_id in meanwhile.keys() & mergers.keys():
            mergers[batch_id].catch_up(meanwhile[batch_id])
        if simulated:
            _mark_simulated(receipt, by)
        if any(merger.taken or merger.replaced for merger in mergers.values()):
            added = counted(sum(merger.added for merger in mergers.values()), "judgement")
            replaced = sum(merger.replaced for merger in mergers.values())
            audit.log(by, f"Imported {added}, and replaced {replaced:,}", study)
    for merger in mergers.values():
        merger.report(receipt)
    if blank := sum(not row.value for row in rows):
        receipt.notes.append(f"Rows with no answer, whose seats stay as they were: {blank:,}.")


def _worked_out(
    rows: Sequence[Given], receipt: Receipt, pending: Pending, progress: Progress
) -> dict[int, Merger]:
    """By batch id."""
    study, faults = receipt.study, Faults()
    progress(0, None, "Finding the items")
    items = items_for(study, rows, faults)
    verdicts = _verdicts(study, rows, items, faults)
    faults.refuse_if_any()
    progress(0, None, "Finding the seats")
    if study.pk is None:
        pending.insert_with_ids([study])
    save_items(study, items, pending)
    seating = Seating(study, items, people_for(rows, receipt, faults, pending), pending)
    seating.seat([row for row in rows if row.source == Judgement.Source.TABLE], faults)
    by_batch = defaultdict(list)
    for row, verdict in verdicts:
        with faults.at(row.place):
            held = seating.assignment_of(row)
            by_batch[held.batch_id].append(Seated(row, items[row.item], held, verdict))
    mergers: dict[int, Merger] = {}
    for pk, seated in sorted(by_batch.items()):
        progress(len(mergers), len(by_batch), "Comparing with the study")
        mergers[pk] = Merger(seated[0].assignment.batch, seated, receipt.on_conflict, faults)
    faults.refuse_if_any()
    store_merged(list(mergers.values()), pending)
    return mergers


def _verdicts(
    study: Study, rows: Sequence[Given], items: Mapping[ItemKey, Item], faults: Faults
) -> list[tuple[Given, Verdict]]:
    scheme, verdicts = study.scheme, []
    for row in rows:
        if (item := items.get(row.item)) is None:
            continue
        if row.protocol == Protocol.VERIFICATION and item.answer is None:
            faults.add(row.place, f"There is no model answer to verify for {row.about}.")
        elif row.value:
            with faults.at(row.place):
                verdicts.append((row, verdict_in(row, scheme.module(item.module), item)))
    return verdicts


def _mark_simulated(receipt: Receipt, by: Account | None) -> None:
    study = receipt.study
    if not study.is_simulated:
        study.is_simulated = True
        study.save(update_fields=["is_simulated"])
        audit.log(by, "Marked the study as simulated", study)
        receipt.notes.append("The study is marked as simulated.")
