"""Reads an annotator's workbook. Rows are known by their IDs, whatever their order or file."""

from pathlib import Path

from annotation.imports.rows import Faults, Given
from annotation.imports.workbooks import columns
from annotation.models import Assignment, Judgement, Study
from annotation.studies.sides import seen_inputs
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from pipeline.readers.tables import MissingColumns, Row, Table, open_table
from pipeline.readers.tables.cells import shortened
from pipeline.text.squash import squash


def open_workbook(path: Path) -> Table | None:
    """None for a table that is not an annotator's workbook."""
    try:
        table = open_table(path, [columns.ID], [columns.CORRECTION, columns.COMMENT])
    except MissingColumns:
        return None
    return table if _answer_column(table) else None


def workbook_rows(table: Table, study: Study, faults: Faults, notes: list[str]) -> list[Given]:
    rows, answer = list(table), _answer_column(table)
    held = _assignments(study, [row[columns.ID] for row in rows])
    if not held:
        raise Refusal(
            f"{table.name} is not a workbook of “{study}”, or its items have gone to someone else."
        )
    texts = {squash(text) for seat in held.values() for text in seat.item.inputs.values()}
    scheme, given = study.scheme, []
    headings = {m.name: columns.input_headings(scheme, m) for m in scheme.modules}
    for row in rows:
        with faults.at():
            if seat := held.get(row[columns.ID]):
                module = scheme.module(seat.item.module)
                _check_alignment(row, seen_inputs(module, seat), headings[module.name], texts)
                given.append(_given(row, seat, answer))
            elif row[answer] and not row[columns.ID]:
                raise row.refuse(f"the answer {shortened(row[answer])} has no {columns.ID}.")
            elif row[answer]:
                notes.append(
                    f"{table.name}, row {row.number}: left out, because its {columns.ID} was "
                    "changed or its item has gone to someone else."
                )
    return given


def _answer_column(table: Table) -> str:
    """Its heading goes on to ask the question."""
    return next((name for name in table.columns if name.startswith(columns.ANSWER)), "")


def _assignments(study: Study, row_ids: list[str]) -> dict[str, Assignment]:
    if study.pk is None:
        return {}
    seats = Assignment.objects.select_related("item__sentence__paper").defer(
        "item__reasoning", "item__sentence__paper__outline"
    )
    found = {
        columns.row_id(seat.batch.participant, seat.key): seat
        for keys in chunked(row_id.rpartition("-")[2] for row_id in row_ids)
        for seat in seats.filter(key__in=keys).prefetch_related("batch__participant__account")
        if seat.item.study_id == study.pk
    }
    return {row_id: found[row_id] for row_id in row_ids if row_id in found}


def _check_alignment(
    row: Row, inputs: dict[str, str], headings: dict[str, str], texts: set[str]
) -> None:
    """A stray edit of a text does no harm, but another row's text means a bad sort."""
    for name, text in inputs.items():
        shown = squash(row[headings[name]])
        if shown and shown != squash(text) and shown in texts:
            raise row.refuse(
                f"its {name} belongs to another {columns.ID}. Some columns were sorted without "
                "the rest. Undo that, and sort whole rows."
            )


def _given(row: Row, seat: Assignment, answer: str) -> Given:
    sentence = seat.item.sentence
    return Given(
        place=f"{row.table.name}, row {row.number}",
        source=Judgement.Source.WORKBOOK,
        item=(seat.item.module, sentence.paper.name, sentence.index),
        protocol=seat.protocol,
        round=seat.round,
        annotator=seat.batch.participant.account.username,
        value=row[answer],
        correction=row[columns.CORRECTION],
        comment=row[columns.COMMENT],
        is_swapped=seat.is_swapped,
    )
