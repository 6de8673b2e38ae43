"""Sets an audited set's documents against the same ones, written again from its tables."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from pylatexenc.latex2text import LatexNodes2Text

from annotation.exports import layout
from annotation.exports.comparing import Findings
from pipeline.readers.tables.cells import shortened

_NUMBER = re.compile(r"(?<!\w)−?\d(?:[\d,.]*\d)?")
_INTERVAL = r"\[[^],]*, [^]]*\]|(?:interval |\()−?[\d.]+%? to −?[\d.]+%?"
_THRESHOLD = (
    r"(?:above|needs|fewer than|on under|GUIDE-LLM) [\d.]*\d|\d+% (?:bootstrap )?interval"
    r"|\d+ (?:items they need|papers that figures|of the \d+ questions|more)"
)
_MAY_CHANGE = re.compile(f"{_INTERVAL}|{_THRESHOLD}")
"""Numbers that other code may honestly give otherwise. Add to it, and never take away."""
_HEADING = re.compile(r'.*(?:scope="col"|\n\| ---|\n\\midrule)')


def compare_document(name: str, stored: str, fresh: str, findings: Findings) -> None:
    """The same code writes the same words, so the first line that differs is a fault."""
    lines = zip_longest(stored.splitlines(), fresh.splitlines(), fillvalue="")
    for number, (line, right) in enumerate(lines, 1):
        if line != right:
            findings.differences.append(_changed(name, number, line, right))
            return


def compare_numbers(name: str, stored: str, fresh: str, findings: Findings) -> None:
    """For other code. Another figure in the same words is a fault, and every other difference is
    listed, since an edit can pass for another release's wording."""
    their_source, our_source = stored.splitlines(), fresh.splitlines()
    theirs, ours = as_read(name, stored), as_read(name, fresh)
    styles = _style_lines(our_source)
    known, has_other_columns = set(map(_fixed, ours)), False
    for places, others, is_worded_alike in _aligned(theirs, ours):
        right = " ".join(ours[other] for other in others)
        if not places and right.strip():
            findings.reworded.append(f"{name} lacks {shortened(right)}.")
        for place in places:
            line, source = theirs[place], their_source[place]
            if not source or _HEADING.match("\n".join(their_source[place : place + 2])):
                has_other_columns = bool(source) and not is_worded_alike
            right_source = "\n".join(our_source[other] for other in others)
            if source == right_source or not source.strip():
                continue
            is_comparable = is_worded_alike and not has_other_columns and others[0] not in styles
            if is_comparable and _fixed(line) not in known and _is_edited(line, right):
                findings.differences.append(_changed(name, place + 1, line, right))
            elif strays := _numbers_beyond(line, right):
                findings.unconfirmed.append(
                    f"{name}, line {place + 1}, has {', '.join(strays)}, which this release does "
                    f"not give there: {shortened(line)}"
                )
            else:
                said = _from_difference(
                    *((source, right_source) if line == right else (line, right))
                )
                findings.reworded.append(f"{name}, line {place + 1}, has {said}.")


def as_read(name: str, text: str) -> list[str]:
    """Each line without its markup, which releases spell differently."""
    if name.endswith(".tex"):
        lines = map(LatexNodes2Text().latex_to_text, text.splitlines())
        return [" ".join(line.split()).translate(str.maketrans("'`-", "’‘−")) for line in lines]
    if name != layout.PAGE:
        return [re.sub(r"\\(.)", r"\1", line) for line in text.splitlines()]
    return [_without_tags(line) for line in text.splitlines()]


def _style_lines(source: list[str]) -> range:
    has_any = "<style>" in source and "</style>" in source
    return range(source.index("<style>"), source.index("</style>")) if has_any else range(0)


def _aligned(theirs: list[str], ours: list[str]) -> Iterator[tuple[range, range, bool]]:
    """Lines that go together, and whether they are one each and differ in no word. Whole lines are
    matched first, so that a row is not taken for its neighbour when one of them has gone."""
    one, other = [_fixed(line) for line in theirs], [_fixed(line) for line in ours]
    for _, a, b, c, d in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        said, found = ([_NUMBER.sub("#", line) for line in part] for part in (one[a:b], other[c:d]))
        for step, e, f, g, h in SequenceMatcher(None, said, found, autojunk=False).get_opcodes():
            places, others = range(a + e, a + f), range(c + g, c + h)
            if step == "equal":
                yield from ((places[i : i + 1], others[i : i + 1], True) for i in range(f - e))
            else:
                yield places, others, False


def _fixed(line: str) -> str:
    return _MAY_CHANGE.sub("…", line)


def _is_edited(line: str, right: str) -> bool:
    """A number differs, and not just in how many decimals it has."""
    for pair in zip(*(_NUMBER.findall(_fixed(text)) for text in (line, right)), strict=True):
        coarse, fine = sorted(len(number.partition(".")[2]) for number in pair)
        plain = [number.replace(",", "").replace("−", "-") for number in pair]
        if plain[0] == plain[1]:
            continue
        if coarse == fine or any(number.count(".") > 1 for number in plain):
            return True
        if abs(float(plain[0]) - float(plain[1])) > 0.55 * 10**-coarse:
            return True
    return False


def _numbers_beyond(line: str, right: str) -> list[str]:
    said, found = _NUMBER.findall(line), _NUMBER.findall(right)
    steps = SequenceMatcher(None, said, found, autojunk=False).get_opcodes()
    return [number for step, a, b, _, _ in steps if step != "equal" for number in said[a:b]]


def _from_difference(line: str, right: str) -> str:
    """Both are quoted from shortly before they part, so that the quotation shows it."""
    shared = next((at for at, (a, b) in enumerate(zip_longest(line, right)) if a != b), 0)
    start = line.rfind(" ", 0, max(shared - 40, 0)) + 1
    other = shortened(right[start:]) if right.strip() else "nothing"
    return f"{shortened(line[start:])} in place of {other}"


def _without_tags(line: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", line)).split())


def _changed(name: str, number: int, line: str, right: str) -> str:
    if name == layout.PAGE and (words := _without_tags(line)) != _without_tags(right):
        line, right = words, _without_tags(right)
    if _NUMBER.sub("#", line) != _NUMBER.sub("#", right):
        return f"{name}, line {number}, has {_from_difference(line, right)}."
    # An estimate is named before an interval.
    numbers = (_NUMBER.findall(f"{_fixed(text)} {text}") for text in (line, right))
    pairs = zip(*numbers, strict=False)
    said, found = next(((a, b) for a, b in pairs if a != b), ("a figure", "another"))
    return f"{name}, line {number}, has {said} where the tables give {found}: {shortened(line)}"
