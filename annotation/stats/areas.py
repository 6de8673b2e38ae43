"""The parts of a paper that annotation could be restricted to, and agreement within each."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from annotation.stats.kappas import Coding
from annotation.stats.tables import SentenceKey

ABSTRACT = "abstract"
AREAS = {
    "whole": "Whole paper",
    ABSTRACT: "Abstract",
    "introduction": "Introduction",
    "conclusion": "Conclusion",
    "first_20": "First 20%",
    "first_10": "First 10%",
    "last_10": "Last 10%",
    "last_5": "Last 5%",
    "aligned": "Aligned with the abstract",
}
LEAST_OVERLAP = 0.5
_CONTENT_WORD = re.compile(r"[^\W\d_]{4,}")

Places = Mapping[SentenceKey, Set[str]]
"""The areas that each sentence is in."""


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence of a paper."""

    index: int
    section: str
    text: str


def areas_of(line: Line, size: int, is_aligned: bool) -> set[str]:
    """`size` is the number of sentences in its paper. An edge's share is rounded up."""
    before, after = line.index, size - 1 - line.index
    holds = {
        "whole": True,
        line.section: line.section in AREAS,
        "aligned": is_aligned,
        **{f"first_{share}": 100 * before < share * size for share in (20, 10)},
        **{f"last_{share}": 100 * after < share * size for share in (10, 5)},
    }
    return {area for area, is_in in holds.items() if is_in}


def aligned(paper: Sequence[Line]) -> set[int]:
    """The indices of the body's best match for each sentence of the abstract, where it is close."""
    abstract = [_words(line) for line in paper if line.section == ABSTRACT]
    body = [(line.index, _words(line)) for line in paper if abstract and line.section != ABSTRACT]
    found = set()
    for words in abstract if body else ():
        overlap, earliness = max((_dice(words, other), -index) for index, other in body)
        if overlap >= LEAST_OVERLAP:
            found.add(-earliness)
    return found


def by_area(coding: Coding, places: Places) -> dict[str, Coding]:
    return {
        area: replace(
            coding, panels=[p for p in coding.panels if area in places[p.item.sentence]], later=()
        )
        for area in (AREAS if places else ())
    }


def _words(line: Line) -> set[str]:
    return set(_CONTENT_WORD.findall(line.text.casefold()))


def _dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
