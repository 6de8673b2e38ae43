"""Reads where in its paper each of a study's sentences stands."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from django.db.models import Max, QuerySet

from annotation.models import Study
from annotation.stats.areas import ABSTRACT, Line, Places, aligned, areas_of
from nlpgen_site.chunks import chunked
from pipeline.models import Sentence


def places_of(study: Study) -> Places:
    """Empty for texts that stand alone."""
    if study.corpus.holds_texts:
        return {}
    sentences = study.items.values_list("sentence", "sentence__section")
    return _places(study.created_at, frozenset(sentences))


@lru_cache(maxsize=4)
def _places(created_at: object, sections: frozenset[tuple[int, str]]) -> Places:
    """The sections are part of the key, as a corpus's keywords can change them."""
    sampled = _lines("pk", [pk for pk, _ in sections])
    papers = [pk for pk, _ in sampled]
    abstracts = _lines("paper", papers, Sentence.objects.filter(section=ABSTRACT))
    # Only a paper whose sampled sentences come close to its abstract has to be read whole.
    close = [paper[0] for paper, lines in sampled.items() if aligned(abstracts[paper] + lines)]
    matches = {paper: aligned(lines) for paper, lines in _lines("paper", close).items()}
    last: dict[int, int] = {}
    for chunk in chunked(papers):
        ends = Sentence.objects.filter(paper__in=chunk).values_list("paper").annotate(Max("index"))
        last.update(ends.order_by())
    return {
        (name, line.index): areas_of(line, last[pk] + 1, line.index in matches.get((pk, name), ()))
        for (pk, name), lines in sampled.items()
        for line in lines
    }


def _lines(
    field: str, ids: Collection[int], among: QuerySet[Sentence] | None = None
) -> dict[tuple[int, str], list[Line]]:
    """By their paper's id and name."""
    found = defaultdict(list)
    for chunk in chunked(ids):
        rows = (Sentence.objects if among is None else among).filter(**{f"{field}__in": chunk})
        for pk, name, *line in rows.values_list("paper", "paper__name", "index", "section", "text"):
            found[pk, name].append(Line(*line))  # type: ignore[arg-type]
    return found
