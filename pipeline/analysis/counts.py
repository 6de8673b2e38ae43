"""A run reduced to how many sentences of each paper and section have each signature."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count

from pipeline.models import Run, Section, Sentence
from pipeline.schemes.module import Answers
from pipeline.schemes.signature import decode


class PaperFacts(NamedTuple):
    pk: int
    name: str
    venue: str
    year: int | None
    track: str
    track_is_inferred: bool
    citations: int | None
    citations_fetched_on: date | None


@dataclass(frozen=True)
class Counts:
    papers: Sequence[PaperFacts]
    """Those with a result, sorted by name so that any database gives the same resamples."""
    lengths: np.ndarray
    """Each paper's sentences, whether the run took them or not."""
    answers: Sequence[Answers]
    """Each combination of answers that occurs."""
    cells: np.ndarray
    """Rows of a paper's place, a section's place, a combination's place, and a count."""

    @property
    def sections(self) -> list[str]:
        return [Section.values[place] for place in np.unique(self.cells[:, 1])]

    def by_paper(self, columns: Iterable[Sequence[bool]], section: str = "") -> np.ndarray:
        """A row a paper. Each column says which of `answers` it counts."""
        cells = self.cells
        if section:
            cells = cells[cells[:, 1] == Section.values.index(section)]
        paper, _, combination, count = np.ascontiguousarray(cells.T)
        summed = [
            np.bincount(paper, count * np.array(wanted, bool)[combination], len(self.papers))
            for wanted in columns
        ]
        return np.array(summed, float).reshape(len(summed), len(self.papers)).T

    def grouped(self, *facts: str) -> dict[tuple[Any, ...], list[int]]:
        """The papers' places, by their values of these facts. Those that lack one come last."""
        groups: dict[tuple[Any, ...], list[int]] = {}
        for place, paper in enumerate(self.papers):
            groups.setdefault(tuple(getattr(paper, fact) for fact in facts), []).append(place)
        order = sorted(groups, key=lambda key: [(not v, str(v).casefold(), str(v)) for v in key])
        return {key: groups[key] for key in order}

    def venues(self) -> dict[str, list[int]]:
        """Oldest first, so that a change over time can be seen."""

        def age(venue: tuple[str, list[int]]) -> tuple[bool, int]:
            return not venue[0], min(self.papers[place].year or 9999 for place in venue[1])

        named = [(venue, places) for (venue,), places in self.grouped("venue").items()]
        return dict(sorted(named, key=age))


def counts_of(run: Run) -> Counts:
    groups = run.results.values_list("sentence__paper", "sentence__section", "signature")
    signatures: dict[str, int] = {}
    sections = {section: place for place, section in enumerate(Section.values)}
    cells = np.fromiter(
        (
            (paper, sections[section], signatures.setdefault(signature, len(signatures)), count)
            for paper, section, signature, count in groups.annotate(Count("pk")).iterator(5000)
        ),
        dtype=(np.int64, 4),
    )
    present = set(cells[:, 0].tolist())
    facts = map(PaperFacts._make, run.corpus.papers.values_list(*PaperFacts._fields))
    papers = sorted((paper for paper in facts if paper.pk in present), key=lambda p: p.name)
    places = {paper.pk: place for place, paper in enumerate(papers)}
    cells[:, 0] = [places[pk] for pk in cells[:, 0].tolist()]
    sentences = Sentence.objects.filter(paper__corpus=run.corpus_id).values_list("paper")
    lengths = dict(sentences.annotate(count=Count("*")))
    return Counts(
        papers,
        np.array([lengths[paper.pk] for paper in papers], int),
        [decode(run.scheme, signature) for signature in signatures],
        cells,
    )
