"""A table's rows as a plan reads them, checked and set aside on disk before any is stored."""

import hashlib
import math
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.storing import LONGEST_PAPER_NAME, LONGEST_SENTENCE
from pipeline.imports.staging import name_of_text
from pipeline.imports.tables.columns import labels_in, plain
from pipeline.imports.tables.plan import TablePlan
from pipeline.imports.tables.question import NO, YES, LabelColumn, Question
from pipeline.imports.tables.spellings import MISSING
from pipeline.readers.tables import Row, Table
from pipeline.readers.tables.cells import shortened
from pipeline.schemes.module import Category

MOST_LABELS_NAMED = 5
_NO_NUMBER = ("n/a", "none", "-")
ModelLabels = dict[str, tuple[Category, str, float | None]]
"""By module: the answer, the reasoning and the confidence."""


class Item(NamedTuple):
    name: str
    texts: list[str]
    covariates: dict[str, str]
    runs: list[ModelLabels]


@dataclass(frozen=True, slots=True)
class PersonLabel:
    row: int
    item: str
    module: str
    person: str
    answer: str


class LabelReader:
    """Reads the labels in a row, and counts the cells that give no answer."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._questions = [(question.name, question) for question in questions]
        self._runs = max(len(question.models) for question in questions)
        self._unread: dict[str, Counter[str]] = {}

    def of_models(self, row: Row) -> list[ModelLabels]:
        runs: list[ModelLabels] = [{} for _ in range(self._runs)]
        for name, question in self._questions:
            for labels, column in zip(runs, question.models, strict=False):
                if answer := self._answer(row, question, column):
                    reasoning = row[column.reasoning]
                    labels[name] = (
                        question.value(answer),
                        reasoning,
                        _number(row, column.confidence),
                    )
        return runs

    def of_people(self, row: Row, item: str) -> list[PersonLabel]:
        return [
            PersonLabel(row.number, item, name, column.heading, answer)
            for name, question in self._questions
            for column in question.people
            if (answer := self._answer(row, question, column))
        ]

    def notes(self) -> Iterator[str]:
        for heading, cells in self._unread.items():
            named = [f"{shortened(c)} ({n:,})" for c, n in cells.most_common(MOST_LABELS_NAMED)]
            more = ", …" if len(cells) > len(named) else ""
            yield f"In “{heading}”, these count as no label: {', '.join(named)}{more}."

    def _answer(self, row: Row, question: Question, column: LabelColumn) -> str:
        if not (cell := row[column.heading]):
            return ""
        labels = labels_in(cell)
        if question.is_listed:
            read = [column.readings.get(label) for label in labels]
            return YES if YES in read else NO if any(read) or not read else ""
        if len(labels) == 1 and (answer := column.readings.get(labels[0])):
            return answer
        self._unread.setdefault(column.heading, Counter())[cell] += 1
        return ""


class LeftOut:
    def __init__(self, texts: Sequence[str], unwanted: Mapping[str, Sequence[str]]) -> None:
        self._texts = texts
        self._unwanted = {h: {plain(v).casefold(): v for v in out} for h, out in unwanted.items()}
        self._met: set[tuple[str, str]] = set()

    def why(self, row: Row) -> str:
        """Nothing for a row that is kept."""
        met = [
            (heading, value)
            for heading, values in self._unwanted.items()
            for label in labels_in(row[heading]) or [""]
            if (value := plain(label).casefold()) in values
        ]
        if met:
            self._met.update(met)
            return f"by the value of “{met[0][0]}”"
        length = sum(len(row[heading]) for heading in self._texts)
        if length > LONGEST_SENTENCE:
            return f"with a text of over {LONGEST_SENTENCE:,} characters"
        return "" if length else "with no text"

    def notes(self) -> list[str]:
        return [
            f"No row has {shortened(typed)} in “{heading}”, so none was left out for that."
            for heading, values in self._unwanted.items()
            for value, typed in values.items()
            if (heading, value) not in self._met
        ]


class StagedRows:
    def __init__(self, table: Table, plan: TablePlan) -> None:
        self.table, self.plan = table, plan
        self.covariates = plan.covariates(table.columns)
        self.size = 0
        self.people: list[PersonLabel] = []
        self.notes = list(table.notes)
        self.digest = ""
        """Tells whether an unfinished import was of these very rows, in the same roles."""
        self._file = tempfile.TemporaryFile(buffering=1 << 18)  # noqa: SIM115
        self._rows: dict[str, int] = {}
        self._repeats: Counter[str] = Counter()
        self._left_out = LeftOut([text.heading for text in plan.texts], plan.leave_out)

    def close(self) -> None:
        self._file.close()

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (Item(*orjson.loads(line)) for line in self._file)

    def read(self, progress: Progress) -> None:
        plan, labels = self.plan, LabelReader(self.plan.questions)
        left_out = Counter[str]()
        digest = hashlib.sha256(plan.scheme("any").model_dump_json().encode())
        digest.update(orjson.dumps([plan.cluster, plan.model_names, plan.is_random]))
        for row in self.table:
            progress(self.size, None, "Checking rows")
            if cause := self._left_out.why(row):
                left_out[cause] += 1
                continue
            texts = [row.indented(text.heading) for text in plan.texts]
            name = self._name(row, texts)
            covariates = {heading: cell for heading in self.covariates if (cell := row[heading])}
            line = orjson.dumps([name, texts, covariates, labels.of_models(row)]) + b"\n"
            self._file.write(line)
            digest.update(line)
            self.people += labels.of_people(row, name)
            self.size += 1
        self.notes += [f"Left out {counted(n, 'row')} {cause}." for cause, n in left_out.items()]
        if not self.size:
            state = "no row to import." if left_out else "a header but no rows."
            raise Refusal(" ".join([f"{self.table.name} has {state}", *self.notes]))
        self.notes += [*self._left_out.notes(), *labels.notes()]
        self.digest = digest.hexdigest()

    def _name(self, row: Row, texts: list[str]) -> str:
        if not self.plan.id:
            name = name_of_text("\0".join(texts))
            self._repeats[name] += 1
            return name if self._repeats[name] == 1 else f"{name}-{self._repeats[name]}"
        name = row.filled(self.plan.id)
        if len(name) > LONGEST_PAPER_NAME or "\n" in name:
            raise row.refuse(
                f"an ID is one line of at most {LONGEST_PAPER_NAME} characters, "
                f"and {shortened(name)} is not."
            )
        if (earlier := self._rows.setdefault(name, row.number)) != row.number:
            raise row.refuse(
                f"the ID {shortened(name)} is also in row {earlier}. "
                f"If “{self.plan.id}” groups rows, make it the cluster."
            )
        return name


def _number(row: Row, heading: str) -> float | None:
    if not (cell := row[heading]) or cell in MISSING or cell.casefold() in _NO_NUMBER:
        return None
    try:
        number = float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise row.refuse(f"the confidence {shortened(cell)} in “{heading}” is not a number.")
    return number / 100 if cell.endswith("%") else number
