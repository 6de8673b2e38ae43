"""Brings judgements in from tables and workbooks: all of them, or none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import transaction

from annotation.exchange.files import rows_in
from annotation.exchange.given import Faults, Given
from annotation.exchange.items import items_for, save_items
from annotation.exchange.merging import Seated, merge
from annotation.exchange.receipt import OnConflict, Receipt
from annotation.exchange.seating import Seating
from annotation.exchange.verdicts import verdict_in
from annotation.models import Batch, Item, Judgement, Participant, Protocol, Study
from annotation.stats.tables import ItemKey
from annotation.studies.batches import participant_for
from annotation.studies.judging import Verdict
from annotation.studies.sampling import unused_study_name
from nlpgen_site import audit
from nlpgen_site.accounts.people import account_named
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.summary import counted
from pipeline.labels.unfinished import refuse_if_importing
from pipeline.models import Run
from pipeline.readers.tables import ColumnMapping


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
    receipt, faults = Receipt(study, on_conflict), Faults()
    # Reading and checking come before the transaction, which on SQLite makes annotators wait.
    rows = rows_in(paths, study, mapping, receipt.notes, progress)
    if study.pk is None and not any(row.value for row in rows):
        raise Refusal(f"There is no judgement in {', '.join(path.name for path in paths)}.")
    items = items_for(study, rows, faults)
    verdicts = _verdicts(study, rows, items, faults)
    faults.refuse_if_any()
    with transaction.atomic():
        _hold(study, items)
        seating = Seating(study, items, _people(study, rows, faults))
        seating.seat([row for row in rows if row.source == Judgement.Source.TABLE], faults)
        by_batch = defaultdict(list)
        for row, verdict in verdicts:
            held = seating.assignment_of(row)
            by_batch[held.batch_id].append(Seated(row, items[row.item], held, verdict))
        batches = Batch.objects.filter(participant__study=study).order_by("pk")
        for batch in batches.select_related("participant__account", "participant__study"):
            if batch.pk in by_batch:
                merge(batch, by_batch[batch.pk], receipt, faults)
                progress(receipt.added + receipt.already_there, len(verdicts), "Storing")
        faults.refuse_if_any()
        if simulated or any(row.is_simulated for row in rows):
            _mark_simulated(receipt, by)
        if receipt.added or receipt.replaced or receipt.commented:
            action = f"Imported {counted(receipt.added, 'judgement')}"
            audit.log(by, f"{action}, and replaced {receipt.replaced:,}", study)
    if blank := len(rows) - len(verdicts):
        receipt.notes.append(f"Rows with no answer, whose seats stay as they were: {blank:,}.")
    return receipt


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


def _hold(study: Study, items: dict[ItemKey, Item]) -> None:
    """Saves or locks the study, and catches up with any seats that changed meanwhile."""
    if study.pk is None:
        unused_study_name(study.name)
        if study.run:
            refuse_if_importing(study.run, hold=True)
        study.save()
    else:
        study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
        study.refuse_if_closed()
        seats = dict(study.items.values_list("pk", "seats"))
        for item in items.values():
            item.seats = seats.get(item.pk, {})
    save_items(study, items)


def _people(study: Study, rows: Sequence[Given], faults: Faults) -> dict[str, Participant]:
    places: dict[str, str] = {}
    for row in rows:
        if row.value:
            places.setdefault(row.annotator, row.place)
    people = {}
    # In this order, people called A1 to A10 keep those names as their pseudonyms.
    for name in sorted(places, key=lambda name: (len(name), name)):
        with faults.at(places[name]):
            people[name] = participant_for(study, account_named(name))
    faults.refuse_if_any()
    return people


def _mark_simulated(receipt: Receipt, by: Account | None) -> None:
    study = receipt.study
    if not study.is_simulated:
        study.is_simulated = True
        study.save(update_fields=["is_simulated"])
        audit.log(by, "Marked the study as simulated", study)
        receipt.notes.append("The study is marked as simulated.")
