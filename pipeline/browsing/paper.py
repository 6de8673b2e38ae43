"""One paper under a run: its parts, its legend, and what its author should see first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from pipeline.browsing.colouring import Colouring
from pipeline.browsing.search import labels_in
from pipeline.browsing.sentences import Line, line_of
from pipeline.models import Paper, Run
from pipeline.schemes.module import holds
from pipeline.schemes.scheme import Scheme


@dataclass(frozen=True)
class Part:
    headings: list[str]
    paragraphs: list[list[Line]]
    is_taken: bool


@dataclass(frozen=True)
class LegendEntry:
    name: str
    description: str
    tone: int
    count: int


@dataclass(frozen=True)
class Watched:
    title: str
    lines: list[Line]
    listed_above: int
    """How many more of this kind an earlier kind has listed."""

    @property
    def count(self) -> int:
        return len(self.lines) + self.listed_above


def paper_lines(run: Run, paper: Paper, colouring: Colouring) -> list[Line]:
    sentences = paper.sentences.order_by("index")
    results = {one.sentence_id: one for one in run.results.filter(sentence__in=sentences)}
    return [line_of(sentence, results.get(sentence.pk), colouring) for sentence in sentences]


def parts_of(paper: Paper, lines: Sequence[Line]) -> list[Part]:
    parts = []
    for place, grouped in groupby(lines, lambda line: line.sentence.part):
        own = list(grouped)
        paragraphs = [list(some) for _, some in groupby(own, lambda line: line.sentence.paragraph)]
        headings = paper.outline[place] if place < len(paper.outline) else []
        parts.append(Part(headings, paragraphs, any(line.result for line in own)))
    return parts


def name_counts(lines: Sequence[Line]) -> Counter[str]:
    return Counter(stretch.name for line in lines for stretch in line.stretches)


def legend_of(counts: Counter[str], colouring: Colouring) -> list[LegendEntry]:
    combined = sorted(counts.keys() - {"", *colouring.names})
    described = colouring.names | dict.fromkeys(combined, "")
    return [
        LegendEntry(name, description, colouring.stretch("", name).tone, counts[name])
        for name, description in described.items()
    ]


def watched_in(lines: Sequence[Line], scheme: Scheme) -> list[Watched]:
    """A sentence is listed once, under the first kind that it is of."""
    found, listed = [], set()
    for watch in scheme.analysis.watch:
        labels = labels_in(scheme, watch.label)
        matching = [
            line
            for line in lines
            if scheme.label(line.answers) in labels and holds(watch.when, line.answers)
        ]
        new = [line for line in matching if line.sentence.pk not in listed]
        listed |= {line.sentence.pk for line in new}
        found.append(Watched(watch.title, new, len(matching) - len(new)))
    return found
