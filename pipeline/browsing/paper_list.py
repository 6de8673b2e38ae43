"""A run's papers, each with how many of its sentences have each label."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from pipeline.browsing.colouring import colouring_of
from pipeline.browsing.paper import LegendEntry, legend_of
from pipeline.models import Paper, Result, Run, Sentence
from pipeline.schemes.signature import decode


@dataclass(frozen=True)
class Shelved:
    paper: Paper
    taken: int
    labels: list[LegendEntry]
    opening: str
    """The first sentence of a paper without a title, such as a loose text."""


def papers_of(run: Run, words: str = "") -> QuerySet[Paper]:
    papers = run.corpus.papers.filter(quarantine_reason="").order_by("pk")
    for word in words.split()[:10]:
        papers = papers.filter(
            Q(name__icontains=word) | Q(title__icontains=word) | Q(venue__icontains=word)
        )
    return papers


def shelved(run: Run, papers: Sequence[Paper]) -> list[Shelved]:
    colouring, sentences = colouring_of(run.scheme), Sentence.objects.filter(paper__in=papers)
    results = Result.objects.filter(run=run, sentence__in=sentences)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for pk, marks, count in results.values_list("sentence__paper", "signature").annotate(
        Count("pk")
    ):
        # A signature does not hold the tags of fragments.
        answers = {} if colouring.dimension else decode(run.scheme, marks)
        counts[pk][colouring.stretches("", answers)[0].name] += count
    openings = dict(sentences.filter(index=0, paper__title="").values_list("paper", "text"))
    return [
        Shelved(
            paper,
            counts[paper.pk].total(),
            [entry for entry in legend_of(counts[paper.pk], colouring) if entry.count],
            openings.get(paper.pk, ""),
        )
        for paper in papers
    ]
