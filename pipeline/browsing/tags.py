"""How often a run gave each tag of a fragments module. Signatures do not hold them."""

from collections import Counter
from dataclasses import dataclass, field

from django.core.cache import cache

from pipeline.models import Run
from pipeline.runs.status import Share
from pipeline.schemes.fragments import fragment_tags
from pipeline.schemes.module import Dimension, Module

SENTENCES_A_STEP = 20_000
SECONDS_KEPT = 90 * 24 * 3600


@dataclass
class Tally:
    revision: int
    sentences: int = 0
    last_sentence_id: int = 0
    is_finished: bool = False
    fragments: Counter[str] = field(default_factory=Counter)
    tags: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """By module, dimension and tag."""

    def shares(self, module: Module, dimension: Dimension) -> list[Share]:
        of = self.fragments[module.name]
        return [
            Share(
                option.name, self.tags[module.name, dimension.name, option.name], of, option.words
            )
            for option in dimension.options
        ]


def count_further(run: Run) -> Tally:
    """One step, so that no request is slow. The tally is kept until the run changes."""
    key = f"tags:{run.pk}:{run.created_at.timestamp()}"
    tally: Tally | None = cache.get(key)
    if tally is None or (tally.is_finished and tally.revision != run.revision):
        tally = Tally(run.revision)
    if not tally.is_finished:
        _count(run, tally)
        cache.set(key, tally, SECONDS_KEPT)
    return tally


def _count(run: Run, tally: Tally) -> None:
    left = run.results.filter(sentence__gt=tally.last_sentence_id).order_by("sentence_id")
    rows = list(left.values_list("sentence_id", "is_complete", "written")[:SENTENCES_A_STEP])
    for module in (module for module in run.scheme.modules if module.dimensions):
        answers = (written.get(module.name, []) for _, whole, written in rows if whole and written)
        found = Counter(tags for answer in answers for tags in fragment_tags(module, answer))
        tally.fragments[module.name] += found.total()
        for tags, count in found.items():
            for dimension, chosen in zip(module.dimensions, tags, strict=True):
                tally.tags.update({(module.name, dimension.name, tag): count for tag in chosen})
    tally.sentences += len(rows)
    tally.last_sentence_id = rows[-1][0] if rows else tally.last_sentence_id
    tally.is_finished = len(rows) < SENTENCES_A_STEP
