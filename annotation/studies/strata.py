"""Which sentences go into a sample. Pure, and the same for the same seed on any database."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pipeline.schemes import signature
from pipeline.schemes.module import Category, Module, holds
from pipeline.schemes.scheme import Scheme

Candidate = tuple[int, str]
"""A sentence's id and signature. Candidates come sorted by paper and index."""


@dataclass
class DrawnStratum:
    module: str
    answer: Category | None
    population: int
    wanted: int
    sentence_ids: list[int]
    band: int = 0
    cuts: list[float] = field(default_factory=list)

    @property
    def drawn(self) -> int:
        return len(self.sentence_ids)

    @property
    def shortfall(self) -> int:
        return max(0, self.wanted - self.drawn)


@dataclass
class Draw:
    strata: list[DrawnStratum]
    cohort: set[int] = field(default_factory=set)
    """The sentences that all the modules share, so that the whole tree can be checked on them."""

    def by_module(self) -> dict[str, list[int]]:
        chosen = defaultdict(list)
        for stratum in self.strata:
            chosen[stratum.module].extend(stratum.sentence_ids)
        return chosen


def draw_balanced(
    scheme: Scheme, candidates: Sequence[Candidate], modules: Sequence[str], size: int, seed: int
) -> Draw:
    """Appendix B: the first module's sample gives the cohort, which each other module tops up."""
    anchor = _balanced(scheme, scheme.modules[0], candidates, set(), size, seed)
    cohort = {
        sentence_id
        for stratum in anchor
        if _tree_may_apply(scheme, stratum)
        for sentence_id in stratum.sentence_ids
    }
    strata = list(anchor) if scheme.modules[0].name in modules else []
    for module in scheme.modules[1:]:
        if module.name in modules:
            strata += _balanced(scheme, module, candidates, cohort, size, seed)
    return Draw(strata, cohort)


def draw_efficient(
    scheme: Scheme,
    candidates: Sequence[Candidate],
    modules: Sequence[str],
    size: int,
    seed: int,
    confidence: Callable[[str], Any],
) -> Draw:
    """Each module apart. `confidence` gives a module's, as an array over the candidates."""
    import numpy as np

    from annotation.stats.estimates.drawing import draw_cells

    strata, ids = [], np.array([pk for pk, _ in candidates])
    for module in map(scheme.module, modules):
        place, answers = scheme.module_names.index(module.name), module.values or (None,)
        codes = {signature.mark(module, "" if a is None else a): c for c, a in enumerate(answers)}
        said = np.array([codes.get(marks[place], -1) for _, marks in candidates])
        if not (asked := said >= 0).any():
            continue
        sure = confidence(module.name)[asked] if module.is_categorical else None
        chance = random.Random(f"{seed}:{module.name}")
        for cell in draw_cells(said[asked], sure, size, "efficient", chance):
            chosen, answer = ids[asked][cell.drawn].tolist(), answers[cell.answer]
            strata.append(
                DrawnStratum(
                    module.name, answer, len(cell.rows), len(chosen), chosen, cell.band, cell.cuts
                )
            )
    return Draw(strata)


def draw_chosen(
    scheme: Scheme, candidates: Sequence[Candidate], modules: Sequence[str], chosen: set[int]
) -> Draw:
    """Each module's items are those of the `chosen` sentences where it was asked."""
    strata = []
    for name in modules:
        place = scheme.module_names.index(name)
        asked = [pk for pk, marks in candidates if marks[place] != signature.UNANSWERED]
        taken = [pk for pk in asked if pk in chosen]
        strata.append(DrawnStratum(name, None, len(asked), len(taken), taken))
    return Draw(strata, chosen)


def _tree_may_apply(scheme: Scheme, stratum: DrawnStratum) -> bool:
    if stratum.answer is None:
        return True
    return holds(scheme.tree.when, {**scheme.tree.when, stratum.module: stratum.answer})


def _balanced(
    scheme: Scheme,
    module: Module,
    candidates: Sequence[Candidate],
    cohort: set[int],
    size: int,
    seed: int,
) -> list[DrawnStratum]:
    place = scheme.module_names.index(module.name)
    pools = defaultdict(list)
    for sentence_id, marks in candidates:
        pools[marks[place]].append(sentence_id)
    answers: Sequence[Category | None] = module.values or (None,)
    wanted = size // len(answers)
    strata = []
    for answer in answers:
        pool = pools[signature.WRITTEN if answer is None else signature.mark(module, answer)]
        # A stream of its own, so that leaving a module out does not change the others' items.
        chance = random.Random(f"{seed}:{module.name}:{answer}")
        chosen = some_of([pk for pk in pool if pk in cohort], wanted, chance)
        chosen += some_of([pk for pk in pool if pk not in cohort], wanted - len(chosen), chance)
        strata.append(DrawnStratum(module.name, answer, len(pool), wanted, chosen))
    return strata


def some_of(pool: list[int], wanted: int, chance: random.Random) -> list[int]:
    """A pool that is too small is taken whole, never padded."""
    return pool if len(pool) <= wanted else chance.sample(pool, wanted)
