"""Reading a table of ratings, with a row for each rating or a column for each annotator."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from annotation.stats.alpha import Level
from nlpgen_site.errors import Refusal
from nlpgen_site.names import folded
from nlpgen_site.plurals import counted
from pipeline.readers.tables import ColumnMapping, MissingColumns, Row, Table, open_table
from pipeline.readers.tables.cells import decimal_marks, decimal_number, shortened

NO_LABEL = ("", "cannot_judge")
NO_NUMBER = ("na", "n/a", "#n/a", "nan", "none", "null", ".", "*", "-", "–", "—")
OFTEN = 5
SUMMARIES = ("total", "grand total", "sum", "mean", "average")
LIST_MARKS = re.compile(r"""[#|;,+\[\]"']""")


@dataclass(frozen=True)
class Layout:
    annotators: Sequence[str] = ()
    """Their columns, where each row is an item."""
    missing: Sequence[str] = ()
    columns: ColumnMapping = field(default_factory=dict)


@dataclass(frozen=True)
class Ratings:
    items: list[dict[str, Hashable]]
    warnings: list[str]


def composed(text: str) -> str:
    """The same for an accent typed as one character or as two."""
    return normalize("NFC", text)


def read_ratings(path: Path, level: Level, order: Sequence[str], layout: Layout) -> Ratings:
    table = _open(path, layout)
    cells = Counter(text for _, _, _, text in _cells(table, layout))
    missing = {_plain(composed(word.strip())) for word in layout.missing}
    texts = {t for t in cells if _plain(t) not in missing and (t in order or t not in NO_LABEL)}
    doubtful = sorted(t for t in texts if t.casefold() in NO_NUMBER and t not in order)
    if level != "nominal":
        texts -= set(doubtful)
    marks = decimal_marks(texts)
    items: dict[str, dict[str, Hashable]] = {}
    for row, item, name, text in _cells(table, layout):
        if text not in texts:
            continue
        if not item or not name:
            raise row.refuse(f"{'annotator' if item else 'item'} is empty.")
        label = _label(row, text, level, order, marks)
        if items.setdefault(item, {}).setdefault(name, label) != label:
            raise row.refuse(f"{name} has already given item {item} another value.")
    if not items:
        raise Refusal(f"{path.name} has no row with a value.")
    names = {name for labels in items.values() for name in labels}
    warnings = [
        *(_about_gap(text, cells[text], level) for text in doubtful),
        *(f"No value is “{w}”, which --missing names." for w in missing - set(map(_plain, cells))),
        *(f"{name} gave no value." for name in layout.annotators if composed(name) not in names),
        *(_summary_row(table) if layout.annotators else []),
        *_alike(names, "annotators"),
        *([*_alike(texts, "values"), *_lists(texts)] if level == "nominal" else []),
        *(_own_values(items.values()) if level == "nominal" and not order else []),
    ]
    return Ratings(list(items.values()), warnings)


def _open(path: Path, layout: Layout) -> Table:
    if not layout.annotators:
        try:
            return open_table(path, ["item", "annotator", "value"], mapping=layout.columns)
        except MissingColumns as error:
            raise Refusal(
                f"{error} Name other headings as in --column value=label, or a column for each "
                "annotator as in --annotators ann,bob."
            ) from None
    table = open_table(path, layout.annotators, ["item"], layout.columns)
    places = [table.places[name] for name in layout.annotators]
    for name, place in zip(layout.annotators, places, strict=True):
        if places.count(place) > 1:
            raise Refusal(f"--annotators names the column “{name}” twice.")
    return table


def _cells(table: Table, layout: Layout) -> Iterator[tuple[Row, str, str, str]]:
    """Each rating's row, item, annotator and value."""
    for row in table:
        for name in layout.annotators:
            yield row, str(row.number), composed(name), composed(row[name])
        if not layout.annotators:
            yield row, composed(row["item"]), composed(row["annotator"]), composed(row["value"])


def _plain(text: str) -> str:
    """A spreadsheet writes 3 as 3.0 or 3,0 in a column that has gaps."""
    number = re.fullmatch(r"(-?\d+)[.,]0", text)
    return number[1] if number else text


def _label(row: Row, text: str, level: Level, order: Sequence[str], marks: set[str]) -> Hashable:
    if text in order:
        return order.index(text)
    if order:
        raise row.refuse(f"the value {shortened(text)} is not in --order.")
    if level == "nominal":
        return _plain(text)
    try:
        number = decimal_number(text, marks)
    except ValueError as error:
        raise row.refuse(f"{shortened(text)} {error}.") from None
    if number is None:
        hint = " For words, give their order: --order low,mid,high." if level == "ordinal" else ""
        raise row.refuse(
            f"the {level} level needs numbers, not {shortened(text)}.{hint} "
            "If it means that there is no value, name it with --missing."
        )
    if level == "ratio" and number < 0:
        raise row.refuse(f"the ratio level has no negative values, such as {text}.")
    return number


def _about_gap(text: str, times: int, level: Level) -> str:
    if level != "nominal":
        return f"“{text}” was read as no value, in {counted(times, 'cell')}."
    word = "'*'" if text == "*" else f"'{text}'" if text[0] == "#" else text
    return f"“{text}” counts as a value. If it means that there is none, add --missing {word}"


def _summary_row(table: Table) -> Iterator[str]:
    for row in deque(table, maxlen=1):
        for text in (row[column] for column in ("item", *table.spare)):
            if text.casefold().rstrip(":s") in SUMMARIES:
                yield f"Row {row.number}, “{text}”, counts as an item. If it is none, delete it."


def _alike(texts: Collection[str], things: str) -> Iterator[str]:
    spellings = defaultdict(list)
    for text in sorted(set(map(_plain, texts)) if things == "values" else texts):
        spellings[re.sub(r"(?<=\d),(?=\d)", ".", " ".join(folded(text).split()))].append(text)
    for alike in spellings.values():
        if len(alike) > 1:
            yield f"{' and '.join(map(shortened, alike))} count as different {things}."


def _own_values(items: Collection[dict[str, Hashable]]) -> Iterator[str]:
    """Someone who often gives a value that nobody else does, and never one that all the rest do."""
    given: dict[str, Counter[Hashable]] = defaultdict(Counter)
    for labels in items:
        for name, label in labels.items():
            given[name][label] += 1
    users = Counter(label for own in given.values() for label in own)
    usual = [label for label, count in users.items() if count == len(given) - 1]
    for name, own in given.items():
        label, times = next(((v, n) for v, n in own.most_common() if users[v] == 1), (None, 0))
        if times >= OFTEN and (lacked := [other for other in usual if other not in own]):
            yield (
                f"Only {name} gives {shortened(str(label))}, and never gives "
                f"{shortened(str(lacked[0]))}. If they mean the same, spell them alike."
            )


def _lists(texts: Collection[str]) -> Iterator[str]:
    """A value is taken for a list where a part of it also stands alone, or in another order."""
    parts = {t: frozenset(filter(None, map(str.strip, LIST_MARKS.split(t)))) for t in texts}
    orders = Counter(parts.values())
    for text in sorted(texts):
        is_decimal = re.fullmatch(r"-?\d+,\d+", text)
        has_part = not is_decimal and any(frozenset([part]) in orders for part in parts[text])
        if len(parts[text]) > 1 and (has_part or orders[parts[text]] > 1):
            yield (
                f"Values such as {shortened(text)} look like lists. Each counts as one value, so "
                "another order or a partial match is a disagreement. Measure each label by itself."
            )
            return
