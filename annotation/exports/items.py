"""A study's items: as annotators saw them, and with their audited answers."""

from collections.abc import Iterator
from typing import Any

from annotation.exports.layout import AUDITED, ITEMS, Options
from annotation.exports.sheets import Marks, Row, Sheet
from annotation.models import Item, Ruling, Study
from annotation.stats.audited import Audited, audited_answers, item_weights
from annotation.stats.tables import PROTOCOLS, ItemRow, StudyTables
from annotation.studies.cells import field_column
from annotation.studies.redacting import renamed
from nlpgen_site.chunks import chunked
from pipeline.schemes.answers import to_cell

_KEY: dict[str, type] = {"module": str, "paper": str, "index": int}
AUDIT_COLUMNS = ("model_answer", "audited_answer", "source", "ruling", *PROTOCOLS)
WEIGHT = "weight"


def items_sheet(study: Study, tables: StudyTables) -> Sheet:
    marks, items = Marks(study), [item for item in tables.items if not item.is_catch]
    inputs = list(dict.fromkeys(n for m in tables.modules for n in tables.scheme.module(m).reads))

    def rows() -> Iterator[Row]:
        for item, (shown, reasoning, wave) in _with(items, "inputs", "reasoning", "wave"):
            yield [
                *item.key,
                *(shown.get(name) or None for name in inputs),
                to_cell(item.answer) or None,
                reasoning or None,
                item.in_cohort,
                *(item.seats.get(protocol, 0) for protocol in PROTOCOLS),
                wave,
                *marks.of(item.paper, item.module),
            ]

    columns = {
        **_KEY,
        **{field_column(name): str for name in inputs},
        "model_answer": str,
        "model_reasoning": str,
        "in_cohort": bool,
        **{f"{protocol}_seats": int for protocol in PROTOCOLS},
        "wave": int,
        **marks.columns,
    }
    return Sheet(ITEMS, columns, len(items), rows)


def audited_sheet(study: Study, tables: StudyTables, options: Options) -> Sheet:
    marks, audited = Marks(study), audited_answers(tables, study.reference)
    weights = item_weights(tables, audited)
    notes = _ruling_notes(study, options) if options.comments else {}
    items, fields = [found.item for found in audited.values()], tables.scheme.fields_by_name

    def rows() -> Iterator[Row]:
        for item, (text, own) in _with(items, "sentence__text", "sentence__fields"):
            yield [
                *item.key,
                text,
                *((own or {}).get(name) or None for name in fields),
                *(cell or None for cell in audit_cells(audited[item.key])),
                *([notes.get(item.id) or None] if options.comments else []),
                weights.get(item.key),
                *marks.of(item.paper, item.module),
            ]

    texts = ["text", *map(field_column, fields), *AUDIT_COLUMNS]
    texts += ["ruling_note"] if options.comments else []
    columns = _KEY | dict.fromkeys(texts, str) | {WEIGHT: float} | marks.columns
    return Sheet(AUDITED, columns, len(audited), rows)


def _ruling_notes(study: Study, options: Options) -> dict[int, str]:
    """By item id, with no worker's id in them."""
    workers = study.participants.filter(account__is_crowd=True).select_related("account")
    names = {p.account: p.account.username if options.names else p.pseudonym for p in workers}
    rulings = Ruling.objects.filter(item__study=study).order_by("pk")
    return {
        item: note and renamed(note, names) for item, note in rulings.values_list("item", "note")
    }


def audit_cells(found: Audited) -> list[str]:
    """Under `AUDIT_COLUMNS`."""
    answers = (found.ruling, found.verification, found.independent)
    return [to_cell(found.item.answer), to_cell(found.answer), found.source, *map(to_cell, answers)]


def _with(items: list[ItemRow], *fields: str) -> Iterator[tuple[ItemRow, list[Any]]]:
    for chunk in chunked(items):
        stored = Item.objects.filter(pk__in=[item.id for item in chunk])
        found = {pk: values for pk, *values in stored.values_list("pk", *fields)}
        yield from ((item, found[item.id]) for item in chunk)
