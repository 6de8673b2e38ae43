"""Reads a label table: one row a sentence, one column a module."""

from collections.abc import Iterator
from pathlib import Path

import orjson

from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.storing import IncomingPaper
from pipeline.imports.staging import Staging, open_sentences
from pipeline.imports.summary import Summary
from pipeline.readers.tables import ColumnMapping, Row
from pipeline.schemes.answers import from_cell
from pipeline.schemes.columns import (
    BASELINE,
    FINAL_LABEL,
    LABELLED_BY,
    field_column,
    reasoning_column,
    rule_modules_in,
)
from pipeline.schemes.module import Answer, Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass, Vote, Votes

MOST_WALKS_KEPT = 20_000
_Walk = tuple[dict[str, Answer], list[Module], str]
"""The choices that the scheme asks for, the modules that it then asks to write, and the label."""


def required_columns(scheme: Scheme) -> list[str]:
    """A scheme that takes only some sections is about papers; any other may label lone texts."""
    always_asked = [module.name for module in scheme.modules if not module.when]
    return [*(["paper"] if scheme.sections else []), *always_asked]


def optional_columns(scheme: Scheme) -> list[str]:
    names = scheme.module_names
    fields = [field.caption for field in scheme.fields if field.caption not in names]
    return [*names, *map(reasoning_column, names), FINAL_LABEL, LABELLED_BY, *fields]


class LabelTable:
    """`read` checks every row before any is given out, so that a bad table stores nothing."""

    def __init__(self, path: Path, scheme: Scheme, mapping: ColumnMapping | None) -> None:
        self._scheme = scheme
        required, optional = required_columns(scheme), optional_columns(scheme)
        self._table = open_sentences(path, mapping, None, required, optional)
        self._staging = Staging(self._table)
        self._choices = [module.name for module in scheme.modules if module.is_categorical]
        self._walks: dict[tuple[str, ...], _Walk] = {}
        self._labelled_by: set[str] = set()

    @property
    def size(self) -> int:
        return self._staging.size

    @property
    def is_baseline(self) -> bool:
        return BASELINE in self._labelled_by

    @property
    def rule_modules(self) -> list[str]:
        named = {name for cell in self._labelled_by for name in rule_modules_in(cell)}
        return [name for name in self._scheme.module_names if name in named]

    def close(self) -> None:
        self._staging.close()

    def read(self, summary: Summary, progress: Progress) -> None:
        scheme, table = self._scheme, self._table
        reasoning = {name: reasoning_column(name) for name in scheme.module_names}
        relabelled = 0
        for row in table:
            answers, label = self._answers(row)
            cast = [(name, given, row[reasoning[name]]) for name, given in answers.items()]
            self._staging.add(row, orjson.dumps(cast), self._fields(row))
            if (stated := row[FINAL_LABEL]) and stated != label:
                relabelled += 1
            self._labelled_by.add(row[LABELLED_BY].casefold())
            progress(self.size, None, "Checking rows")
        if not self.size:
            raise Refusal(f"{table.name} has a header but no rows.")
        summary.note_layout(table)
        if absent := [name for name in scheme.module_names if name not in table.columns]:
            summary.notes.append(f"{table.name} has no column for {', '.join(absent)}.")
        if relabelled:
            summary.notes.append(
                f"In {counted(relabelled, 'row')}, {FINAL_LABEL} is not what {scheme.name} makes "
                "of the answers. The scheme’s label is used."
            )
        if self.is_baseline:
            summary.notes.append(f"These are the {BASELINE}’s labels, and the run is marked so.")

    def papers(self) -> Iterator[IncomingPaper]:
        return self._staging.papers(_votes)

    def _fields(self, row: Row) -> str | None:
        """Each under its caption, as they are exported. A lone field is the text itself."""
        fields, places = self._scheme.fields, self._table.places
        if len(fields) == 1:
            return orjson.dumps({fields[0].name: row.indented("text")}).decode()
        texts = {
            field.name: row.indented(heading)
            for field in fields
            for heading in (field.caption, field_column(field.caption))
            if heading in places
        }
        return orjson.dumps(texts).decode() if fields and len(texts) == len(fields) else None

    def _answers(self, row: Row) -> tuple[dict[str, Answer], str]:
        # Rows repeat a few combinations of choices, so the scheme is walked once for each.
        cells = tuple([row[name] for name in self._choices])
        if cells not in self._walks:
            if len(self._walks) > MOST_WALKS_KEPT:
                self._walks.clear()
            self._walks[cells] = self._walk(row)
        chosen, asked_to_write, label = self._walks[cells]
        written = {m.name: answer_in(row, m.name, m, row["text"]) for m in asked_to_write}
        return chosen | {name: text for name, text in written.items() if text is not None}, label

    def _walk(self, row: Row) -> _Walk:
        chosen: dict[str, Answer] = {}
        asked_to_write = []
        for module in self._scheme.modules:
            if not module.is_asked(chosen):
                continue
            if not module.is_categorical:
                asked_to_write.append(module)
            elif (answer := answer_in(row, module.name, module, "")) is not None:
                chosen[module.name] = answer
        return chosen, asked_to_write, self._scheme.label(chosen)


def _votes(packed: bytes) -> Votes:
    return {
        name: Vote(answer, reasoning, False, [Pass(answer, reasoning)])
        for name, answer, reasoning in orjson.loads(packed)
    }


def answer_in(row: Row, column: str, module: Module, sentence: str) -> Answer | None:
    """None for an empty cell. What the scheme does not allow is refused with its file and row."""
    if not (cell := row[column]):
        return None
    try:
        return from_cell(module, cell, sentence)
    except Refusal as refusal:
        cause = str(refusal)
        raise row.refuse(cause if column in cause else f"{column}: {cause}") from None
