"""An audited set's CSV files as the tables that the statistics take. It needs no database."""

import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from annotation.exports import layout
from annotation.exports.archive import Files
from annotation.stats.tables import (
    PROTOCOLS,
    VERIFICATION,
    ItemKey,
    ItemRow,
    JudgementRow,
    StratumRow,
    StudyTables,
)
from annotation.studies.cells import value_as_cell
from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import shortened, unguarded
from pipeline.schemes import signature
from pipeline.schemes.answers import comparable, to_cell
from pipeline.schemes.module import Answer, Kind, Module
from pipeline.schemes.scheme import Scheme

Cells = dict[str, str]
Read = TypeVar("Read")
_TRUTH = {"True": True, "False": False}


def tables_in(files: Files, facts: layout.Provenance) -> StudyTables:
    scheme = files.parsed(layout.SCHEME, Scheme)
    items = list(read_rows(files, layout.ITEMS, partial(_item, scheme)))
    known, seen = {item.key for item in items}, set()

    def judgement(row: Cells) -> JudgementRow:
        given = _judgement(scheme, row)
        seat = given.item, given.protocol, given.round, given.annotator
        if given.item not in known:
            raise Refusal(f"its item is not in {layout.csv_name(layout.ITEMS)}.")
        if seat in seen:
            raise Refusal("this annotator has judged this item in an earlier row.")
        seen.add(seat)
        return given

    rulings = read_rows(files, layout.AUDITED, partial(_ruling, scheme))
    return StudyTables(
        scheme=scheme,
        modules=[scheme.module(name).name for name in facts.study.modules],
        items=items,
        judgements=list(read_rows(files, layout.JUDGEMENTS, judgement)),
        strata=[StratumRow(**stratum.model_dump()) for stratum in facts.strata],
        signature_counts=_read_labels(files, scheme, items) if facts.run else {},
        rulings={key: ruling for key, ruling in rulings if ruling is not None},
        excluded={exclusion.annotator for exclusion in facts.exclusions},
        design=facts.study.design,
        is_simulated=facts.study.simulated,
        is_baseline=bool(facts.run and facts.run.baseline),
        rule_modules=facts.run.settings.get("rule_modules", ()) if facts.run else (),
        nouns=facts.study.nouns,
        tuning=facts.tuning,
    )


def read_rows(files: Files, table: str, read: Callable[[Cells], Read]) -> Iterator[Read]:
    """Strict and exact, unlike the reader of users' tables: not even a space is dropped."""
    name, number = layout.csv_name(table), 1
    with files.open(name) as file:
        lines = csv.reader(io.TextIOWrapper(file, "utf-8-sig", newline=""))
        try:
            header = list(map(unguarded, next(lines, [])))
            for cells in lines:
                number += 1
                if len(cells) != len(header):
                    raise Refusal(f"it has {len(cells)} cells, not {len(header)}.")
                yield read(dict(zip(header, map(unguarded, cells), strict=True)))
        except KeyError as error:
            raise Refusal(f"{name}, row {number}: it lacks {error}.") from None
        except (Refusal, ValueError, TypeError, csv.Error) as error:
            raise Refusal(f"{name}, row {number}: {error}") from None


def key_of(row: Cells) -> ItemKey:
    return row["module"], row["paper"], int(row["index"])


def signature_of(scheme: Scheme, row: Cells) -> str:
    return "".join([signature.mark(m, _answer(m, row[m.name])) for m in scheme.modules])


def _read_labels(files: Files, scheme: Scheme, items: list[ItemRow]) -> Counter[str]:
    """Counts the signatures, and gives each item its sentence's first answer."""
    by_sentence = defaultdict(list)
    for item in items:
        by_sentence[item.sentence].append(item)

    def read(row: Cells) -> str:
        for item in by_sentence.get((row["paper"], int(row["index"])), ()):
            item.first_answer = _answer(scheme.modules[0], row[scheme.modules[0].name])
        return signature_of(scheme, row)

    return Counter(read_rows(files, layout.LABELS, read))


def _item(scheme: Scheme, row: Cells) -> ItemRow:
    seats = {protocol: int(row[f"{protocol}_seats"]) for protocol in PROTOCOLS}
    answer = _answer(scheme.module(row["module"]), row["model_answer"])
    used = {protocol: count for protocol, count in seats.items() if count}
    return ItemRow(*key_of(row), answer, used, in_cohort=_truth(row["in_cohort"]))


def _ruling(scheme: Scheme, row: Cells) -> tuple[ItemKey, Answer | None]:
    return key_of(row), _answer(scheme.module(row["module"]), row["ruling"])


def _judgement(scheme: Scheme, row: Cells) -> JudgementRow:
    module, protocol, cell = scheme.module(row["module"]), row["protocol"], row["value"]
    if protocol not in PROTOCOLS:
        raise Refusal(f"{shortened(protocol)} is not a protocol.")
    value: Answer | None = None
    if cell != value_as_cell(module, None):
        value = _truth(cell) if protocol == VERIFICATION else _answer(module, cell)
    return JudgementRow(
        item=key_of(row),
        protocol=protocol,
        annotator=row["annotator"],
        value=value,
        correction=_answer(module, row["correction"]),
        round=int(row["round"]),
        is_blind=_truth(row["blind"]),
        is_swapped=_truth(row["swapped"]) if row.get("swapped") else None,
    )


def _truth(cell: str) -> bool:
    if cell not in _TRUTH:
        raise Refusal(f"{shortened(cell)} is neither True nor False.")
    return _TRUTH[cell]


def _answer(module: Module, cell: str) -> Answer | None:
    if not cell:
        return None
    if module.kind is Kind.YES_NO:
        return _truth(cell)
    if module.kind is Kind.FRAGMENTS:
        fragments = json.loads(cell)
        comparable(module, list(fragments))  # Fails here, where the row can be named.
        return list(fragments)
    if module.is_categorical and cell not in map(to_cell, module.values):
        raise Refusal(f"{shortened(cell)} is not an answer to {module.name}.")
    return cell
