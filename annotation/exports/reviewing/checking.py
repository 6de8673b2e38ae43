"""Sets the reviewer's pack against the same three files, made again from the rest of the set."""

import math
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from annotation.comparing.comparison import Comparison
from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.archive import Files, manifest_of
from annotation.exports.charts import charts_version
from annotation.exports.comparing import Findings, compare_document, compare_numbers, without_tags
from annotation.exports.reviewing.checklist import checklist
from annotation.exports.reviewing.croissant import croissant
from annotation.exports.reviewing.items import runs_of
from annotation.exports.reviewing.page import CHART, page
from annotation.exports.table_checks import columns_of
from annotation.stats.study import StudyFigures
from nlpgen_site.plurals import counted
from pipeline.readers.tables.cells import shortened

POINTS = 0.25
"""How far a chart's marks may lie from where they are drawn again. Its layout is solved anew."""
_CHARTS = re.compile(f"{re.escape(CHART)}([A-Za-z0-9+/=]*)")
_CHART_IDS = re.compile(r"(?<=[#\"])[mp][0-9a-f]{10}\b")
_COORDINATE = re.compile(r"(?<=[ (\"])(-?\d+(?:\.\d+)?)(?=[ )\"\n])")
_WORDING = ("description", "keywords", "@context")
_REQUIRED = ("@type", "conformsTo", "name", "license", "creator", "url", "datePublished")
_MADE = (
    f"{layout.PAGE}, {layout.CHECKLIST} and {layout.CROISSANT} were made again from the other files"
)
_CHECKED = {
    True: f"{_MADE}, and compared in every word, figure and hash, and in the charts’ marks.",
    False: f"{_MADE}, and compared in their figures, recorded names, hashes and column types, but "
    "not in their markup or in Croissant’s descriptions.",
}


def check_pack(
    files: Files,
    facts: layout.Provenance,
    figures: StudyFigures,
    conclusions: Sequence[Presented],
    comparison: Comparison | None,
    is_same_code: bool,
    findings: Findings,
) -> None:
    texts = {
        layout.PAGE: page(facts, figures, conclusions, comparison),
        layout.CHECKLIST: checklist(facts, figures, conclusions),
    }
    findings.notes.append(_CHECKED[is_same_code])
    for name, text in texts.items():
        _compare_text(name, files.text(name), text, facts, is_same_code, findings)
    is_drawn_alike = is_same_code and facts.versions.get("charts") == charts_version()
    _compare_charts(files.text(layout.PAGE), texts[layout.PAGE], is_drawn_alike, findings)
    columns = {table: columns_of(files, table) for table in facts.rows}
    fresh = croissant(facts, figures, manifest_of(files).sha256, columns)
    _compare_croissant(files.parsed(layout.CROISSANT, dict), fresh, is_same_code, findings)


def _compare_text(
    name: str,
    stored: str,
    fresh: str,
    facts: layout.Provenance,
    is_same_code: bool,
    findings: Findings,
) -> None:
    """The checklist, or the page apart from its charts."""
    stored, fresh = (_CHARTS.sub(CHART, text) for text in (stored, fresh))
    if is_same_code:
        compare_document(name, stored, fresh, findings)
        return
    stored, fresh = (_as_read(name, text) for text in (stored, fresh))
    numbers = Findings()
    compare_numbers(name, stored, fresh, numbers)
    findings.differences += [*numbers.differences, *_changed_names(name, stored, fresh, facts)]
    findings.notes += _unconfirmed(name, stored, fresh)


def _compare_charts(stored: str, fresh: str, is_drawn_alike: bool, findings: Findings) -> None:
    theirs, ours = (_CHARTS.findall(text) for text in (stored, fresh))
    if len(theirs) == len(ours) and all(map(_is_same_chart, theirs, ours)):
        return
    if is_drawn_alike:
        findings.differences.append(
            f"A chart in {layout.PAGE} is not the one that the tables give."
        )
    else:
        findings.notes.append(
            f"Not confirmed: the charts in {layout.PAGE}, which this NLPGen or matplotlib draws "
            "differently."
        )


def _compare_croissant(stored: dict, fresh: dict, is_same_code: bool, findings: Findings) -> None:
    """Other code may describe more or less, but must agree on all that both describe."""
    unchecked = () if is_same_code else _WORDING
    said, found = (dict(_claims(data, unchecked)) for data in (stored, fresh))
    unconfirmed = []
    for place in dict.fromkeys([*said, *found]):
        if said.get(place) == found.get(place):
            continue
        one, other = (shortened(str(c[place])) if place in c else "nothing" for c in (said, found))
        difference = f"{layout.CROISSANT} has {one} as {place}, but the set gives {other}."
        is_needed = place.partition(" › ")[0] in _REQUIRED
        if is_same_code or is_needed or (place in said and place in found):
            findings.differences.append(difference)
        else:
            unconfirmed.append(difference)
    if unconfirmed:
        findings.notes.append(
            f"Not confirmed: {counted(len(unconfirmed), 'value')} that only one of the two "
            f"releases writes. The first: {unconfirmed[0]}"
        )


def _claims(value: Any, skipped: tuple[str, ...], place: str = "") -> Iterator[tuple[str, Any]]:
    """A file, table or field goes by its id, wherever it stands in its list."""
    if isinstance(value, list):
        ids = [inner.get("@id") if isinstance(inner, dict) else None for inner in value]
        is_keyed = all(isinstance(key, str) for key in ids) and len(set(ids)) == len(ids)
        value = dict(zip(ids, value, strict=True) if is_keyed else enumerate(value))
    if not isinstance(value, Mapping):
        yield place, value
        return
    for key, inner in value.items():
        if key not in skipped:
            yield from _claims(inner, skipped, f"{place} › {key}" if place else str(key))


def _as_read(name: str, text: str) -> str:
    """Without its markup, and with every line in its place."""
    if name != layout.PAGE:
        return re.sub(r"\\(.)", r"\1", text)
    text = re.sub(r"(?s)<style>.*?</style>", lambda css: "\n" * css[0].count("\n"), text)
    return "\n".join(map(without_tags, text.splitlines()))


def _changed_names(name: str, stored: str, fresh: str, facts: layout.Provenance) -> Iterator[str]:
    """Lines that are word for word the same, but for a recorded model, licence or the like."""
    given, right = facts.publication or layout.PublicationFacts(), set(fresh.splitlines())
    names = [str(run.settings.get("model", "")) for run in runs_of(facts)]
    names = [known for known in (*names, given.licence, *given.creators, given.url) if known]
    frames = [
        (known, *line.partition(known)[::2]) for line in right for known in names if known in line
    ]
    for number, line in enumerate(stored.splitlines(), 1):
        for known, before, after in frames:
            is_framed = before and line.startswith(before) and line.endswith(after)
            if is_framed and known not in line and line not in right:
                yield f"{name}, line {number}, has another name in place of {shortened(known)}."


def _unconfirmed(name: str, stored: str, fresh: str) -> Iterator[str]:
    lines = [(number, line) for number, line in enumerate(stored.splitlines(), 1) if line]
    right = list(filter(None, fresh.splitlines()))
    steps = SequenceMatcher(None, [line for _, line in lines], right, autojunk=False).get_opcodes()
    other = [line for step, a, b, _, _ in steps if step != "equal" for line in lines[a:b]]
    if other:
        numbers = ", ".join(str(number) for number, _ in other[:10]) + " and more" * (
            len(other) > 10
        )
        yield (
            f"Not confirmed: {name}, line {numbers}, which this release writes differently. "
            f"The first: {shortened(other[0][1])}"
        )
    if added := [line for step, _, _, a, b in steps if step == "insert" for line in right[a:b]]:
        yield (
            f"This release would add {counted(len(added), 'line')} to {name}. "
            f"The first: {shortened(added[0])}"
        )


def _is_same_chart(one: str, other: str) -> bool:
    """The same shapes and words, in nearly the same places."""
    svgs = (b64decode(chart + "==").decode(errors="replace") for chart in (one, other))
    theirs, ours = (_COORDINATE.split(_CHART_IDS.sub("", svg)) for svg in svgs)
    return theirs[::2] == ours[::2] and all(
        math.isclose(float(a), float(b), abs_tol=POINTS)
        for a, b in zip(theirs[1::2], ours[1::2], strict=True)
    )
