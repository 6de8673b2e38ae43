"""Sets the reviewer's pack against the same three files, made again from the rest of the set."""

import math
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotation.comparing.comparison import Comparison
from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.archive import Files, manifest_of
from annotation.exports.charts import charts_version
from annotation.exports.comparing import Findings
from annotation.exports.comparing_texts import as_read, compare_document, compare_numbers
from annotation.exports.reviewing.checklist import checklist
from annotation.exports.reviewing.croissant import croissant
from annotation.exports.reviewing.items import runs_of
from annotation.exports.reviewing.page import CHART, page
from annotation.exports.table_checks import columns_of
from annotation.stats.study import StudyFigures
from pipeline.readers.tables.cells import shortened

POINTS = 0.25
"""How far a chart's marks may lie from where they are drawn again. Its layout is solved anew."""
_CHARTS = re.compile(f"{re.escape(CHART)}([A-Za-z0-9+/=]*)")
_CHART_IDS = re.compile(r"(?<=[#\"])[mp][0-9a-f]{10}\b")
_COORDINATE = re.compile(r"(?<=[ (\"])(-?\d+(?:\.\d+)?)(?=[ )\"\n])")
_DESCRIPTIVE = {"@context", "conformsTo", "description", "encodingFormat", "keywords"}
_REQUIRED = ("@type", "name", "license", "creator", "url", "datePublished")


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
    compare_numbers(name, stored, fresh, findings)
    findings.differences += _changed_names(name, as_read(name, stored), as_read(name, fresh), facts)


def _compare_charts(stored: str, fresh: str, is_drawn_alike: bool, findings: Findings) -> None:
    theirs, ours = (_CHARTS.findall(text) for text in (stored, fresh))
    if len(theirs) == len(ours) and all(map(_is_same_chart, theirs, ours)):
        return
    if is_drawn_alike:
        findings.differences.append(
            f"A chart in {layout.PAGE} is not the one that the tables give."
        )
    else:
        findings.unconfirmed.append(
            f"The charts in {layout.PAGE} differ from those that this NLPGen and matplotlib draw."
        )


def _compare_croissant(stored: dict, fresh: dict, is_same_code: bool, findings: Findings) -> None:
    """Other code may describe more or less, but must agree on all that both describe."""
    said, found = dict(_claims(stored)), dict(_claims(fresh))
    for place in dict.fromkeys([*said, *found]):
        if said.get(place) == found.get(place):
            continue
        one, other = (shortened(str(c[place])) if place in c else "nothing" for c in (said, found))
        difference = f"{layout.CROISSANT} has {one} as {place}, but the set gives {other}."
        keys = place.split(" › ")
        is_in_both = place in said and place in found
        is_fact = keys[0] in _REQUIRED or (is_in_both and _DESCRIPTIVE.isdisjoint(keys))
        (findings.differences if is_same_code or is_fact else findings.reworded).append(difference)


def _claims(value: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """A file, table or field goes by its id, wherever it stands in its list."""
    if isinstance(value, list):
        ids = [inner.get("@id") if isinstance(inner, dict) else None for inner in value]
        is_keyed = all(isinstance(key, str) for key in ids) and len(set(ids)) == len(ids)
        value = dict(zip(ids, value, strict=True) if is_keyed else enumerate(value))
    if not isinstance(value, Mapping):
        yield place, value
        return
    for key, inner in value.items():
        yield from _claims(inner, f"{place} › {key}" if place else str(key))


def _changed_names(
    name: str, stored: list[str], fresh: list[str], facts: layout.Provenance
) -> Iterator[str]:
    """Lines that are word for word the same, but for a recorded model, licence or the like."""
    given, right = facts.publication or layout.PublicationFacts(), set(fresh)
    names = [str(run.settings.get("model", "")) for run in runs_of(facts)]
    names = [known for known in (*names, given.licence, *given.creators, given.url) if known]
    frames = [
        (known, *line.partition(known)[::2]) for line in right for known in names if known in line
    ]
    for number, line in enumerate(stored, 1):
        for known, before, after in frames:
            is_framed = before and line.startswith(before) and line.endswith(after)
            if is_framed and known not in line and line not in right:
                yield f"{name}, line {number}, has another name in place of {shortened(known)}."


def _is_same_chart(one: str, other: str) -> bool:
    """The same shapes and words, in nearly the same places."""
    svgs = (b64decode(chart + "==").decode(errors="replace") for chart in (one, other))
    theirs, ours = (_COORDINATE.split(_CHART_IDS.sub("", svg)) for svg in svgs)
    return theirs[::2] == ours[::2] and all(
        math.isclose(float(a), float(b), abs_tol=POINTS)
        for a, b in zip(theirs[1::2], ours[1::2], strict=True)
    )
