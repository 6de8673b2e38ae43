"""What a table's column holds, and the answers that its labels suggest."""

import ast
import json
import math
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from pipeline.corpora.storing import LONGEST_PAPER_NAME
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.module import MOST_OPTIONS, Kind
from pipeline.text.cleaning import clean

LONGEST_LIST, LONGEST_LABEL = 10_000, 1_000
MOST_VALUES = 2 * MOST_OPTIONS
SCALES = (
    ("none", "very low", "low", "medium", "moderate", "high", "very high"),
    ("none", "mild", "minor", "moderate", "major", "severe", "critical"),
    ("never", "rarely", "sometimes", "often", "usually", "always"),
    ("very poor", "poor", "bad", "fair", "good", "very good", "excellent"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
)
_DECORATION = " *`\"'“”"
_STARRED = re.compile(r"\w+[*']")
_WHOLE = re.compile(r"([-+]?\d+)[.,]00?")
_FAILURES = {"error", "garbage", "invalid", "unparseable", "unparsable", "failed", "refusal"}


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
    spaces: int = 0

    @property
    def can_hold_labels(self) -> bool:
        return 0 < len(self.values) <= MOST_VALUES

    def count(self, cell: str, seen: set[int]) -> None:
        """`seen` has the hashes of its earlier cells, for as long as they could be IDs."""
        if cell:
            self.filled += 1
            self.characters += len(cell)
            self.spaces += cell.count(" ")
            if len(self.values) <= MOST_VALUES:
                labels = labels_in(cell)
                self.has_several |= len(labels) > 1
                for label in labels:
                    self.values[label[:LONGEST_LABEL]] += 1
        if self.can_name_rows:
            fits = 0 < len(cell) <= LONGEST_PAPER_NAME and "\n" not in cell
            self.can_name_rows = fits and hash(cell) not in seen
            seen.add(hash(cell))


def likely_answers(column: Column) -> tuple[Kind, list[str]]:
    spellings: dict[str, str] = {}
    for value, _ in column.values.most_common():
        spellings.setdefault(bare(value), plain(value))
    names = list(spellings.values())
    if column.has_several:
        return Kind.CHOICE, _codes_first(names)
    # A stray “error” among them does not change what kind of answers these are.
    common = [bare(v) for v, count in column.values.items() if 20 * count > column.filled]
    said = {read_yes_no(bare(name)) for name in names if not is_failure(name)}
    # Beside “no” alone, a rare “hate” is no stray but the other answer.
    is_yes_no = None not in said or said >= {True, False}
    if common and None not in map(read_yes_no, common) and is_yes_no and not _graded(names):
        return Kind.YES_NO, []
    if _graded(names) and all(map(is_number, common)):
        return Kind.ORDINAL, sorted(filter(is_number, names), key=float)
    for scale in SCALES:
        steps = [spellings[step] for step in scale if step in spellings]
        if len(steps) > 2 and set(common) <= set(scale):
            return Kind.ORDINAL, steps
    return Kind.CHOICE, _codes_first(names)


def _codes_first(names: list[str]) -> list[str]:
    """Codes such as 1 and 2, or A and B, have an order of their own."""
    codes = sorted(name for name in names if len(name) == 1)
    return [*codes, *(name for name in names if name not in codes)]


def labels_in(cell: str) -> tuple[str, ...]:
    """The cell itself, or its members if it is a list, as JSON or Python writes one."""
    if not (cell.startswith("[") and cell.endswith("]")) or len(cell) > LONGEST_LIST:
        return (cell,) if cell else ()
    return _members(cell)


@lru_cache(maxsize=1024)
def _members(cell: str) -> tuple[str, ...]:
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            members = read(cell)
            if len(members) > 2 and set(map(str, members)) <= {"0", "1"}:
                break  # One flag for each class, and no list of labels.
            if all(isinstance(member, str | int | float) for member in members):
                return tuple(dict.fromkeys(filter(None, (clean(str(m)).strip() for m in members))))
    return (cell,)


def plain(value: str) -> str:
    """As one line, and without the decimal that a spreadsheet gives a whole number."""
    value = " ".join(value.split())
    return whole[1] if (whole := _WHOLE.fullmatch(value)) else value


def bare(value: str) -> str:
    """The same for “Yes.”, “**yes**” and the other ways in which a model writes one label."""
    folded = unicodedata.normalize("NFKC", plain(value)).casefold()
    if _STARRED.fullmatch(folded):  # The grade A* is not A.
        return folded
    return folded.lstrip(_DECORATION).rstrip(_DECORATION + ".") or folded


def is_failure(label: str) -> bool:
    return bare(label) in _FAILURES


def _graded(names: list[str]) -> bool:
    return sum(map(is_number, names)) > 2


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
