"""Sets what an audited set says against what its tables give."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from annotation.exports import layout
from pipeline.readers.tables.cells import shortened

TOLERANCE = 1e-9
RESAMPLING_TOLERANCE = 0.03
"""Another release of NumPy may draw other numbers from the same seed."""
_RESAMPLED = {("intervals", "alpha"), ("intervals", "reliability"), ("intervals", "gap")}
_WORDING = ("warnings", "undefined")
_NUMBER = re.compile(r"(?:−|\$-\$)?\d(?:[\d,.]*\d)?")
Place = tuple[str, ...]


@dataclass
class Findings:
    files: int = 0
    figures: int = 0
    differences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked, and what a reader must know of the study."""


def compare_report(stored: dict, fresh: dict, same_numpy: bool, findings: Findings) -> None:
    """A figure that only this release works out is no difference."""
    for part in ("modules", "labels"):
        said = stored.get(part)
        findings.differences += [
            f"{layout.REPORT} lacks the figures of {part}.{name}."
            for name in fresh[part]
            if not isinstance(said, dict) or not said.get(name)
        ]
    recomputed = dict(_leaves(json.loads(json.dumps(fresh))))
    for place, said in _leaves(stored):
        found = recomputed.get(place)
        loose = not same_numpy and place[-3:-1] in _RESAMPLED
        findings.figures += 1
        if not _same(said, found, RESAMPLING_TOLERANCE if loose else TOLERANCE):
            findings.differences.append(
                f"{'.'.join(place)} is {_shown(said)} in {layout.REPORT}, "
                f"but the tables give {_shown(found)}."
            )


def compare_document(name: str, stored: str, fresh: str, findings: Findings) -> None:
    """Line by line. Another release may word a line differently, which is told but is no fault."""
    lines = set(fresh.splitlines())
    by_wording = {_NUMBER.sub("#", line): line for line in fresh.splitlines()}
    unmatched = []
    for number, line in enumerate(stored.splitlines(), 1):
        if line in lines or not _NUMBER.search(line):
            continue
        if right := by_wording.get(_NUMBER.sub("#", line)):
            pairs = zip(_NUMBER.findall(line), _NUMBER.findall(right), strict=False)
            said, found = next(((a, b) for a, b in pairs if a != b), ("a figure", "another"))
            findings.differences.append(
                f"{name}, line {number}, has {said} where the tables give {found}: "
                f"{shortened(line)}"
            )
        else:
            unmatched.append(str(number))
    if unmatched:
        findings.notes.append(
            f"The numbers in {name} were not checked on line {', '.join(unmatched[:10])}"
            f"{' and more' * (len(unmatched) > 10)}, which this release words differently."
        )


def _leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if key not in _WORDING:
                yield from _leaves(inner, (*place, key))
    elif isinstance(value, list):
        for number, inner in enumerate(value):
            yield from _leaves(inner, (*place, str(number)))
    else:
        yield place, value


def _same(said: Any, found: Any, tolerance: float) -> bool:
    if isinstance(said, int | float) and isinstance(found, int | float):
        return math.isclose(said, found, rel_tol=0, abs_tol=tolerance)
    return bool(said == found)


def _shown(value: Any) -> str:
    if value is None:
        return "none"
    return f"{value:.10g}" if isinstance(value, float) else str(value)[:80]
