"""The answers that a model can learn from."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count

from nlpgen_site.chunks import chunked
from pipeline.models import Run, SchemeVersion
from pipeline.runs.results import completed
from pipeline.schemes import signature
from pipeline.schemes.module import Answers

# More would take too much memory, and add little to a linear model.
MOST_SENTENCES = 20_000


@dataclass(frozen=True)
class Source:
    description: str
    scheme_version: SchemeVersion
    answers: Mapping[int, Answers]
    """By sentence id."""
    study: str = ""
    """The name of the one whose answers these are, if any."""


def source_of_run(run: Run) -> Source:
    """Its complete sentences. Of a large run, those of whole papers drawn at random."""
    results = completed(run)
    sizes = results.values_list("sentence__paper__name", "sentence__paper").annotate(Count("pk"))
    papers = sorted(sizes.order_by())
    random.Random(0).shuffle(papers)
    taken, size = [], 0
    for _, paper_id, sentences in papers:
        if size < MOST_SENTENCES:
            taken.append(paper_id)
            size += sentences
    scheme = run.scheme
    answers = {
        sentence_id: signature.decode(scheme, marks)
        for chunk in chunked(taken)
        for sentence_id, marks in results.filter(sentence__paper__in=chunk).values_list(
            "sentence", "signature"
        )
    }
    description = f"the run “{run.name}” ({run.get_engine_display().lower()})"
    if len(taken) < len(papers):
        description += (
            f", {len(taken):,} of its {len(papers):,} {run.corpus.nouns.paper}s drawn at random"
        )
    return Source(description, run.scheme_version, answers)
