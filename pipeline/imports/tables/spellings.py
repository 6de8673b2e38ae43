"""One set of answers from several columns of labels, which may each spell them differently."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from nlpgen_site.opposites import affirming
from pipeline.imports.tables.columns import Column, bare, is_failure, is_number, likely_answers
from pipeline.imports.tables.question import NO, YES, answer_for
from pipeline.readers.tables.cells import column_key
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.module import Kind

MISSING = frozenset({"NA", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"})
"""How programs write an empty cell."""
_COMPARED = re.compile(
    r"(\w*?(?:response|answer|output|completion|reply|summary|translation|candidate|model))([a1])"
)


def shared_answers(
    columns: Sequence[Column], told: Mapping[str, str] | None = None, texts: Sequence[str] = ()
) -> tuple[Kind, list[str]]:
    """In the first column's words. `told` is the PI's own reading of some labels."""
    told, merged = told or {}, Column("", has_several=any(c.has_several for c in columns))
    for column in columns:
        known = likely_answers(merged) if merged.values else None
        own = Counter[str]()
        for value, rows in column.values.items():
            if (meant := told.get(value, value)) and meant not in MISSING:
                own[meant] += rows
        read = likely_readings(own, known[0], names_of(*known)) if known else {}
        words = {bare(value) for value in own if not is_failure(value)}
        if known and not read and len(words) > 1 and not merged.has_several:
            continue  # Another name for every answer, which only the PI can match.
        for value, rows in own.items():
            # Codes beside words stand for those words, even where we cannot tell which.
            if value in read or not (known and is_code(value, known[1])):
                merged.values[read.get(value, value)] += rows
                merged.filled += rows
    kind, names = likely_answers(merged)
    if kind == Kind.ORDINAL and len(names) == 3 and likely_pair(texts):
        kind = Kind.CHOICE  # The codes for either text and for a tie, in no known order.
    if kind == Kind.CHOICE and (yes := affirming(map(column_key, names))):
        # A conclusion is about the first answer by default: toxic, rather than not toxic.
        names.sort(key=lambda name: column_key(name) != yes)
    return kind, names_of(kind, names)


def names_of(kind: str, names: list[str]) -> list[str]:
    return [YES, NO] if kind == Kind.YES_NO else names


def is_code(value: str, answers: Collection[str]) -> bool:
    """A number or a yes or no, among answers that are all words."""
    return bool(answers) and _is_bare_code(value) and not any(map(_is_bare_code, answers))


def likely_readings(values: Collection[str], kind: str, answers: Sequence[str]) -> dict[str, str]:
    """The answer that each label plainly is, or very likely stands for.

    It never looks at which labels share a row, as that would flatter the model.
    """
    meanings = dict.fromkeys(answers, "")
    read = {value: answer for value in values if (answer := answer_for(value, kind, meanings))}
    left = [value for value in values if value not in read and value not in MISSING]
    real = [answer for answer in answers if not is_failure(answer)]
    spare = [answer for answer in real if answer not in read.values()]
    if left and not read:
        theirs, ours = _poles([value for value in left if not is_failure(value)]), _poles(real)
        # Two pairs of words, such as polite and toxic, need not point the same way.
        if ours and theirs and (_is_bare_code(real[0]) or all(map(_is_bare_code, theirs))):
            return {v: a for v, pole in theirs.items() for a in ours if ours[a] == pole}
        return {}
    if len(spare) == len(set(map(bare, left))) == 1 and is_code(left[0], spare):
        # A code such as -1 or 99 more often means that there is no label.
        is_place = not is_number(left[0]) or 0 <= float(left[0]) <= len(answers)
        return read | dict.fromkeys(left if is_place else (), spare[0])
    return read


def known_readings(values: Collection[str], aliases: Mapping[str, str]) -> dict[str, str]:
    """The answer for each label that, in any spelling, is one of the `aliases`."""
    by_spelling = {bare(alias): answer for alias, answer in aliases.items()}
    return {v: aliases.get(v, by_spelling[bare(v)]) for v in values if bare(v) in by_spelling}


def likely_pair(headings: Sequence[str]) -> tuple[str, ...]:
    """Two texts that are rivals, such as response_a and response_b."""
    by_key = {column_key(heading): heading for heading in headings}
    for key, heading in by_key.items():
        first = _COMPARED.fullmatch(key)
        if first and (other := by_key.get(first[1] + {"a": "b", "1": "2"}[first[2]])):
            return heading, other
    return ()


def likely_sides(kind: str, answers: Collection[str]) -> tuple[str, ...]:
    """The answers that name the first and second of a pair, if no other answer leans either way."""
    sides: dict[str, list[str]] = {"first": [], "second": []}
    for answer in answers:
        words = set(re.findall(r"[^\W\d_]+|\d+", bare(answer)))
        if is_number(answer) and not words & {"1", "2"}:
            return ()
        for side, marks in (("first", {"a", "1", "left"}), ("second", {"b", "2", "right"})):
            if words & {side, *marks}:
                sides[side].append(answer)
    found = (*sides["first"], *sides["second"])
    is_clear = len(sides["first"]) == 1 and len(set(found)) == len(found) == 2
    return found if is_clear and kind == Kind.CHOICE else ()


def _is_bare_code(value: str) -> bool:
    return is_number(value) or read_yes_no(bare(value)) is not None


def _poles(labels: Sequence[str]) -> dict[str, bool]:
    """Which labels affirm, where they are a yes and a no, or a word and its opposite."""
    said = {label: read_yes_no(bare(label)) for label in labels}
    if None not in said.values():
        return {label: bool(pole) for label, pole in said.items()}
    yes = affirming(map(column_key, labels))
    return {label: column_key(label) == yes for label in labels} if yes else {}
