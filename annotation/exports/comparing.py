"""Sets what an audited set says against what its tables give."""

import hashlib
import html
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any

from django.template.loader import get_template
from pylatexenc.latex2text import LatexNodes2Text

from annotation.exports import layout
from nlpgen_site.plurals import counted
from pipeline.readers.tables.cells import shortened

TOLERANCE = 1e-9
_WORDING = ("warnings", "undefined", "sentence", "marks", "notes", "note")
_NUMBER = re.compile(r"−?\d(?:[\d,.]*\d)?")
_INTERVAL = re.compile(r"\\?\[[^],]*, [^]]*\]|(?:interval |\()−?[\d.]+%? to −?[\d.]+%?")
PAGE_TEMPLATES = (
    *("exports/report.html", "exports/report.css", "exports/chart.html", "exports/sentences.html"),
    *("exports/trust.html", "reports/bar.html", "conclusions/three_ways.html", "parts/table.html"),
)
"""All that the reviewer's page is made of."""
Place = tuple[str, ...]


@dataclass
class Findings:
    files: int = 0
    figures: int = 0
    differences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked, and what a reader must know of the study."""
    corrected: list[str] = field(default_factory=list)
    """Figures that follow from the tables by an earlier estimator, but not by the present one."""


def statistics_version() -> str:
    """Changes with the code behind the figures and their wording, and with NumPy's seeded draws."""
    digest = hashlib.sha256(f"{version('nlpgen')} {version('numpy')}".encode())
    for package in ("stats", "reports", "conclusions", "comparing", "exports", "templatetags"):
        for source in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
            digest.update(source.read_text(encoding="utf-8").encode())
    for name in PAGE_TEMPLATES:
        digest.update(get_template(name).template.source.encode())  # type: ignore[attr-defined]
    return digest.hexdigest()[:16]


def compare_report(stored: dict, fresh: dict, is_same_code: bool, findings: Findings) -> None:
    """Other code must give the same estimates, but may find intervals in another way."""
    for part in ("modules", "labels"):
        said = stored.get(part)
        findings.differences += [
            f"{layout.REPORT} lacks the figures of {part}.{name}."
            for name in fresh[part]
            if not isinstance(said, dict) or not said.get(name)
        ]
    compare_values(layout.REPORT, stored, fresh, is_same_code, findings)


def compare_conclusions(stored: dict, fresh: dict, is_same_code: bool, findings: Findings) -> None:
    if list(stored) != list(fresh):
        findings.differences.append(
            f"{layout.CONCLUSIONS} and {layout.PROVENANCE} name different conclusions."
        )
    # In lists, since a PI may call a conclusion "notes".
    said, found = ({"conclusions": list(named.values())} for named in (stored, fresh))
    compare_values(layout.CONCLUSIONS, said, found, is_same_code, findings)


def _is_interval(place: Place) -> bool:
    return "intervals" in place or place[-1].rpartition("_")[2] in ("low", "high")


def compare_values(
    file: str, stored: dict, fresh: dict, is_same_code: bool, findings: Findings
) -> None:
    unchecked = () if is_same_code else _WORDING
    recomputed = dict(_leaves(json.loads(json.dumps(fresh)), unchecked))
    written = dict(_leaves(stored, unchecked))
    if is_same_code and (lacking := [place for place in recomputed if place not in written]):
        findings.differences.append(
            f"{file} lacks {counted(len(lacking), 'value')}, from {'.'.join(lacking[0])}."
        )
    unconfirmed = []
    for place, said in written.items():
        name, found = ".".join(place), recomputed.get(place)
        difference = f"{name} is {_shown(said)} in {file}, "
        difference += f"but the tables give {_shown(found)}."
        if _same(said, found):
            findings.figures += not isinstance(said, str)
        elif is_same_code or (place in recomputed and not _is_interval(place)):
            findings.differences.append(difference)
        else:
            unconfirmed.append(difference)
    if unconfirmed:
        findings.notes.append(
            f"Not confirmed: {len(unconfirmed):,} values, which are intervals or figures that this "
            "release lacks. The export was made with other statistical code; to confirm them, use "
            f"the versions in {layout.PROVENANCE}. The first: {unconfirmed[0]}"
        )


def list_corrections(as_made: dict, present: dict, findings: Findings) -> None:
    then, now = (dict(_leaves(figures, _WORDING)) for figures in (as_made, present))
    changed = [place for place, said in then.items() if not _same(said, now.get(place))]
    for place in changed:
        if not {"n", "intervals", "paths"} & set(place[2:]):
            low, high = (now.get((*place[:-1], "intervals", place[-1], end)) for end in "01")
            interval = "" if low is None else f" [{low:.3f}, {high:.3f}]"
            findings.corrected.append(
                f"{'.'.join(place)} was {_shown(then[place], 4)}, and has since been corrected to "
                f"{_shown(now.get(place), 4)}{interval}."
            )
    if findings.corrected:
        findings.notes.append(
            f"An earlier estimator made it, and {counted(len(findings.corrected), 'figure')} "
            "would differ today. Export the study again before you quote them."
        )
    elif changed:
        findings.notes.append(
            "An earlier estimator made it. The present one gives the same estimates, with "
            "other intervals for the corpus."
        )


def compare_document(name: str, stored: str, fresh: str, findings: Findings) -> None:
    """The same code writes the same words, so the first line that differs is a fault."""
    lines = zip_longest(stored.splitlines(), fresh.splitlines(), fillvalue="")
    for number, (line, right) in enumerate(lines, 1):
        if line != right:
            findings.differences.append(_changed(name, number, line, right))
            return


def compare_numbers(name: str, stored: str, fresh: str, findings: Findings) -> None:
    """Another release may word a line differently, which is told but is no fault."""
    stored, fresh = (_INTERVAL.sub("", _as_printed(name, text)) for text in (stored, fresh))
    lines = set(fresh.splitlines())
    by_wording = {_NUMBER.sub("#", line): line for line in fresh.splitlines()}
    unmatched = []
    for number, line in enumerate(stored.splitlines(), 1):
        if line in lines or not _NUMBER.search(line):
            continue
        if right := by_wording.get(_NUMBER.sub("#", line)):
            findings.differences.append(_changed(name, number, line, right))
        else:
            unmatched.append(str(number))
    if unmatched:
        findings.notes.append(
            f"The numbers in {name} were not checked on line {', '.join(unmatched[:10])}"
            f"{' and more' * (len(unmatched) > 10)}, which this release words differently."
        )


def without_tags(line: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", line)).split())


def _as_printed(name: str, text: str) -> str:
    """Releases spell the same character differently in LaTeX."""
    if not name.endswith(".tex"):
        return text
    lines = map(LatexNodes2Text().latex_to_text, text.splitlines())
    printed = "\n".join(" ".join(line.split()) for line in lines)
    return printed.translate(str.maketrans("'`-", "’‘−"))


def _changed(name: str, number: int, line: str, right: str) -> str:
    if name == layout.PAGE and (words := without_tags(line)) != without_tags(right):
        line, right = words, without_tags(right)
    if _NUMBER.sub("#", line) != _NUMBER.sub("#", right):
        return f"{name}, line {number}, has {shortened(line)} in place of {shortened(right)}."
    pairs = zip(_NUMBER.findall(line), _NUMBER.findall(right), strict=False)
    said, found = next(((a, b) for a, b in pairs if a != b), ("a figure", "another"))
    return f"{name}, line {number}, has {said} where the tables give {found}: {shortened(line)}"


def _leaves(value: Any, skipped: tuple[str, ...], place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if not isinstance(value, dict | list):
        yield place, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if key not in skipped:
            yield from _leaves(inner, skipped, (*place, str(key)))


def _same(said: Any, found: Any) -> bool:
    if isinstance(said, int | float) and isinstance(found, int | float):
        return math.isclose(said, found, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return bool(said == found)


def _shown(value: Any, digits: int = 10) -> str:
    if value is None:
        return "none"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)[:80]
