"""What a table's columns hold, and from that a first guess at what each is for."""

import ast
import json
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from nlpgen_site.encodings import reading_as
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.storing import LONGEST_PAPER_NAME
from pipeline.readers.tables import Table, open_table
from pipeline.readers.tables.cells import column_key
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.module import MOST_OPTIONS, Kind
from pipeline.text.cleaning import clean

ROWS_KEPT = 3
LONGEST_LIST = 10_000
MOST_VALUES = 2 * MOST_OPTIONS
SCALES = (
    ("none", "very low", "low", "medium", "moderate", "high", "very high"),
    ("none", "mild", "minor", "moderate", "major", "severe", "critical"),
    ("never", "rarely", "sometimes", "often", "usually", "always"),
    ("very poor", "poor", "bad", "fair", "good", "very good", "excellent"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
)
_DECORATION = " *`\"'“”"
# Parts of a heading, the likeliest first.
_LABEL = ("label", "predict", "answer", "class", "categ", "rating", "verdict", "model", "llm")
_REASONING = ("reason", "rational", "expla", "justif", "thought", "why")
_TEXT = ("text", "sentence", "content", "message", "comment", "review", "body", "post")


@dataclass
class Column:
    heading: str
    filled: int = 0
    characters: int = 0
    values: Counter[str] = field(default_factory=Counter)
    """Counted only until there are too many for labels."""
    can_name_rows: bool = True
    has_several: bool = False
    """Some cell lists more than one label."""

    @property
    def can_hold_labels(self) -> bool:
        return 0 < len(self.values) <= MOST_VALUES


@dataclass(frozen=True)
class Survey:
    size: int
    columns: dict[str, Column]
    first_rows: list[dict[str, str]]
    notes: list[str] = field(default_factory=list)

    def likely_columns(self) -> dict[str, str]:
        """The headings for `text`, `label`, `reasoning` and `id`. The PI sees and corrects them."""
        left = [column for column in self.columns.values() if column.filled]

        def take(candidates: list[Column]) -> str:
            if candidates:
                left.remove(candidates[0])
            return candidates[0].heading if candidates else ""

        names = [c for c in left if c.can_name_rows and column_key(c.heading).endswith("id")]
        chosen = {"id": take(names), "reasoning": take(_headed(left, _REASONING))}
        longest = sorted(left, key=lambda column: -column.characters)
        wordy = [column for column in longest if 4 * column.characters > longest[0].characters]
        chosen["text"] = take(_headed(wordy, _TEXT) or wordy)
        few = [column for column in left if column.can_hold_labels]
        varied = sorted(few, key=lambda column: (len(column.values) < 2, len(column.values)))
        return chosen | {"label": take(_headed(varied, _LABEL) or varied)}


@lru_cache(maxsize=4)
def survey(path: Path, encoding: str = "") -> Survey:
    """An upload never changes, so it is read once however often its form is redrawn."""
    with reading_as(encoding) as notes:
        table = open_table(path)
    if len(table.columns) < 2:
        raise Refusal(f"{table.name} has one column. It needs one of texts and one of labels.")
    return replace(survey_of(table, table.columns), notes=notes)


def survey_of(table: Table, headings: Iterable[str], progress: Progress = silent) -> Survey:
    columns = {heading: Column(heading) for heading in headings}
    seen: dict[str, set[int]] = {heading: set() for heading in columns}
    size, first_rows = 0, []
    for size, row in enumerate(table, 1):
        cells = {heading: row[heading] for heading in columns}
        if size <= ROWS_KEPT:
            first_rows.append(cells)
        for heading, cell in cells.items():
            _count(columns[heading], cell, seen[heading])
        progress(size, None, "Reading the table")
    if not size:
        raise Refusal(f"{table.name} has a header but no rows.")
    return Survey(size, columns, first_rows)


def likely_answers(column: Column) -> tuple[Kind, list[str]]:
    spellings: dict[str, str] = {}
    for value, _ in column.values.most_common():
        spellings.setdefault(bare(value), plain(value))
    names = list(spellings.values())
    # A stray “error” among them does not change what kind of answers these are.
    common = [bare(v) for v, count in column.values.items() if 20 * count > column.filled]
    if common and all(read_yes_no(name) is not None for name in common) and not _graded(names):
        return Kind.YES_NO, []
    if _graded(names) and all(map(is_number, common)):
        return Kind.ORDINAL, sorted(filter(is_number, names), key=float)
    for scale in SCALES:
        steps = [spellings[step] for step in scale if step in spellings]
        if len(steps) > 2 and set(common) <= set(scale):
            return Kind.ORDINAL, steps
    # Codes such as 1 and 2, or A and B, have an order of their own.
    codes = sorted(name for name in names if len(name) == 1)
    return Kind.CHOICE, [*codes, *(name for name in names if name not in codes)]


@lru_cache(maxsize=4096)
def labels_in(cell: str) -> tuple[str, ...]:
    """The cell itself, or its members if it is a list, as JSON or Python writes one."""
    if not (cell.startswith("[") and cell.endswith("]")) or len(cell) > LONGEST_LIST:
        return (cell,) if cell else ()
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            members = read(cell)
            if all(isinstance(member, str | int | float) for member in members):
                return tuple(dict.fromkeys(filter(None, (clean(str(m)).strip() for m in members))))
    return (cell,)


def plain(value: str) -> str:
    """As one line, and without the decimal that a spreadsheet gives a whole number."""
    value = " ".join(value.split())
    return value.removesuffix(".0") if is_number(value) else value


def bare(value: str) -> str:
    """The same for “Yes.”, “**yes**” and the other ways in which a model writes one label."""
    folded = unicodedata.normalize("NFKC", plain(value)).casefold()
    return folded.lstrip(_DECORATION).rstrip(_DECORATION + ".") or folded


def _count(column: Column, cell: str, seen: set[int]) -> None:
    if cell:
        column.filled += 1
        column.characters += len(cell)
        if len(column.values) <= MOST_VALUES:
            labels = labels_in(cell)
            column.has_several |= len(labels) > 1
            for label in labels:
                column.values[label] += 1
    if column.can_name_rows:
        fits = 0 < len(cell) <= LONGEST_PAPER_NAME and "\n" not in cell
        column.can_name_rows = fits and hash(cell) not in seen
        seen.add(hash(cell))


def _headed(columns: list[Column], parts: tuple[str, ...]) -> list[Column]:
    return [column for part in parts for column in columns if part in column_key(column.heading)]


def _graded(names: list[str]) -> bool:
    return sum(map(is_number, names)) > 2


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
