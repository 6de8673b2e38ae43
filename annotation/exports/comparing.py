"""Sets the values in an audited set's JSON files against what its tables give."""

import hashlib
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.template.loader import get_template

from annotation.exports import layout
from nlpgen_site.plurals import counted

TOLERANCE = 1e-9
ROUNDING = 1e-6
"""How far another library's arithmetic may move a fitted value."""
_WORDING = ("warnings", "undefined", "sentence", "marks", "notes", "note")
_LIBRARIES = ("nlpgen", "django", "krippendorff", "numpy", "pylatexenc", "scipy")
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
    unconfirmed: list[str] = field(default_factory=list)
    """Figures that other code may honestly have given, and that this code does not."""
    reworded: list[str] = field(default_factory=list)
    """The same for words and markup."""
    format: int = layout.FORMAT


@cache
def statistics_version() -> str:
    """Changes with anything that could change a figure or a word: any source, and the libraries."""
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, _LIBRARIES)]).encode())
    for package in ("annotation", "nlpgen_site", "pipeline"):
        for source in sorted((Path(__file__).parents[2] / package).rglob("*.py")):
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


def compare_values(
    file: str, stored: dict, fresh: dict, is_same_code: bool, findings: Findings
) -> None:
    recomputed, written = dict(_leaves(json.loads(json.dumps(fresh)))), dict(_leaves(stored))
    if lacking := [place for place in recomputed if place not in written]:
        (findings.differences if is_same_code else findings.reworded).append(
            f"{file} lacks {counted(len(lacking), 'value')}, from {'.'.join(lacking[0])}."
        )
    for place, said in written.items():
        found = recomputed.get(place)
        if _same(said, found):
            findings.figures += not isinstance(said, str)
            continue
        difference = f"{'.'.join(place)} is {_shown(said)} in {file}, "
        difference += f"but the tables give {_shown(found)}."
        if is_same_code or not _may_differ(place, written, recomputed):
            findings.differences.append(difference)
        else:
            (findings.reworded if _is_wording(place, said) else findings.unconfirmed).append(
                difference
            )


def _may_differ(place: Place, written: dict[Place, Any], recomputed: dict[Place, Any]) -> bool:
    """Under other code. A threshold decides whether there is a figure, but never what it is."""
    said, found = written[place], recomputed.get(place)
    if "alt_test" in place:
        epsilon = (*place[: place.index("alt_test") + 1], "epsilon")
        if written.get(epsilon) != recomputed.get(epsilon):
            return True
    is_interval = "intervals" in place or place[-1].rpartition("_")[2] in ("low", "high")
    if is_interval or said is None or found is None:
        return True
    return _is_wording(place, said) or _same(said, found, ROUNDING)


def _is_wording(place: Place, value: Any) -> bool:
    return isinstance(value, str) and not set(_WORDING).isdisjoint(place)


def list_corrections(as_made: dict, present: dict, findings: Findings) -> None:
    then, now = (
        {place: value for place, value in _leaves(figures) if not _is_wording(place, value)}
        for figures in (as_made, present)
    )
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


def _leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if not isinstance(value, dict | list):
        yield place, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _leaves(inner, (*place, str(key)))


def _same(said: Any, found: Any, tolerance: float = TOLERANCE) -> bool:
    if isinstance(said, int | float) and isinstance(found, int | float):
        return math.isclose(said, found, rel_tol=tolerance, abs_tol=tolerance)
    return bool(said == found)


def _shown(value: Any, digits: int = 10) -> str:
    if value is None:
        return "none"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)[:300]
