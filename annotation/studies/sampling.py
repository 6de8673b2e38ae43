"""Previewing a sample, and making a study of it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import TYPE_CHECKING, Any

from annotation.models import Item, Stratum, Study
from annotation.studies.items import frozen_items
from annotation.studies.strata import (
    Candidate,
    Draw,
    draw_balanced,
    draw_chosen,
    draw_efficient,
    some_of,
)
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from pipeline.corpora.locks import is_busy
from pipeline.corpora.selection import sentences_taken
from pipeline.models import Corpus, Run, SchemeVersion
from pipeline.pending import Pending
from pipeline.runs.results import signature_counts
from pipeline.runs.status import refuse_if_importing
from pipeline.schemes import signature
from pipeline.schemes.scheme import Scheme

if TYPE_CHECKING:
    from annotation.studies.population import RunColumns

MOST_SEATS = 50
LARGEST_SIZE = 10_000_000
LARGEST_SEED = 2**63 - 1
BY_ANSWER = (Study.Design.BALANCED.value, Study.Design.EFFICIENT.value)
DESIGNS = (*BY_ANSWER, Study.Design.RANDOM.value, Study.Design.PAPERS.value)


@dataclass(frozen=True)
class Unlabelled:
    """A corpus that people will annotate under a scheme, with no model."""

    corpus: Corpus
    scheme_version: SchemeVersion

    @property
    def scheme(self) -> Scheme:
        return self.scheme_version.scheme


@dataclass(frozen=True)
class SamplePlan:
    size: int = 200
    """Items a module; or sentences in a random sample; or whole papers."""
    seed: int = 42
    seats: int = 3
    design: str = Study.Design.BALANCED
    modules: Sequence[str] = ()
    """None named means all."""
    leave_out: Sequence[Study] = ()
    hourly_rate: Decimal | None = None


def preview_sample(source: Run | Unlabelled, plan: SamplePlan) -> Draw:
    """What `draw_sample` would take. Nothing is stored."""
    scheme = source.scheme
    named = {scheme.module(name).name for name in plan.modules}
    modules = [name for name in scheme.module_names if name in named or not named]
    _check(source, plan, modules)
    candidates, paper_of = _candidates(source, plan.leave_out)
    if plan.design == Study.Design.BALANCED:
        return draw_balanced(scheme, candidates, modules, plan.size, plan.seed)
    if plan.design == Study.Design.EFFICIENT and isinstance(source, Run):
        columns = _columns(source)
        rows = columns.places([pk for pk, _ in candidates])
        return draw_efficient(
            scheme, candidates, modules, plan.size, plan.seed, lambda m: columns.confidence(m)[rows]
        )
    chance = random.Random(plan.seed)
    if plan.design == Study.Design.RANDOM:
        chosen = set(some_of([pk for pk, _ in candidates], plan.size, chance))
    else:
        papers = set(some_of(list(dict.fromkeys(paper_of)), plan.size, chance))
        chosen = {pk for (pk, _), at in zip(candidates, paper_of, strict=True) if at in papers}
    return draw_chosen(scheme, candidates, modules, chosen)


def draw_sample(
    name: str, source: Run | Unlabelled, plan: SamplePlan | None = None, by: Account | None = None
) -> Study:
    plan = plan or SamplePlan()
    name = unused_study_name(name)
    draw = preview_sample(source, plan)
    chosen = {module: ids for module, ids in draw.by_module().items() if ids}
    if not chosen:
        raise Refusal("None of the chosen modules was ever asked.")
    study = Study(
        name=name,
        corpus=source.corpus,
        run=source if isinstance(source, Run) else None,
        scheme_version=source.scheme_version,
        modules=list(chosen),
        design=plan.design,
        size=plan.size,
        seed=plan.seed,
        seats=plan.seats,
        hourly_rate=plan.hourly_rate,
    )
    if study.run is None:
        study.reference = "independent"
    else:
        _columns(study.run).read_ahead()
    items = frozen_items(study, chosen, draw.cohort)
    pending = Pending()
    pending.insert_with_ids([study])
    for item in items:
        item.study = study  # It had no id when the item was made.
    pending.insert(items)
    pending.insert(
        Stratum(
            study=study,
            module=stratum.module,
            answer=stratum.answer,
            population=stratum.population,
            wanted=stratum.wanted,
            drawn=stratum.drawn,
            band=stratum.band,
            cuts=stratum.cuts,
        )
        for stratum in draw.strata
    )
    with pending.transaction():
        unused_study_name(name)
        if study.run:
            refuse_if_importing(study.run, hold=True)
        pending.write()
        study.leaves_out.set(plan.leave_out)
        audit.log(by, f"Drew a sample of {len(items):,} items with seed {plan.seed}", study)
    return study


def expected_margins(source: Run | Unlabelled, plan: SamplePlan, draw: Draw) -> list[float]:
    """For the widest share, with a good model and with a useless one. Whole papers have none,
    since theirs depends on how alike a paper's sentences are."""
    from annotation.stats.estimates.planning import margins_before

    found = []
    for name, own in groupby(draw.strata, lambda stratum: stratum.module):
        module, strata = source.scheme.module(name), [s for s in own if s.population]
        if not (module.is_categorical and strata) or plan.design == Study.Design.PAPERS:
            continue
        cells = [(s.answer, s.population, float(s.drawn)) for s in strata]
        if isinstance(source, Run) and plan.design == Study.Design.RANDOM:
            said: Counter[Any] = Counter()
            for marks, count in signature_counts(source).items():
                said[signature.decode(source.scheme, marks).get(name)] += count
            part = strata[0].drawn / sum(said[answer] for answer in module.values)
            cells = [(a, said[a], part * said[a]) for a in module.values if said[a]]
        found.append(margins_before(cells, module.values))
    return [max(margins) for margins in zip(*found, strict=True)]


def unused_study_name(name: str) -> str:
    name = checked_name(name, "study")
    if Study.objects.filter(name=name).exists():
        raise Refusal(f"There is already a study called “{name}”. Choose another name.")
    return name


def check_seats(seats: int) -> None:
    if not 1 <= seats <= MOST_SEATS:
        raise Refusal(f"An item has from 1 to {MOST_SEATS} seats, not {seats}.")


def _check(source: Run | Unlabelled, plan: SamplePlan, modules: list[str]) -> None:
    if isinstance(source, Run):
        refuse_if_importing(source)
    elif is_busy(source.corpus.name):
        raise Refusal(f"“{source.corpus}” is being imported or changed. Draw once that has ended.")
    check_seats(plan.seats)
    if not 1 <= plan.size <= LARGEST_SIZE:
        raise Refusal(f"The size must be from 1 to {LARGEST_SIZE:,}, not {plan.size}.")
    if abs(plan.seed) > LARGEST_SEED:
        raise Refusal(f"The seed must be at most {LARGEST_SEED}.")
    if plan.design not in DESIGNS:
        raise Refusal(f"The design is one of {', '.join(DESIGNS)}, not “{plan.design}”.")
    if plan.design == Study.Design.PAPERS and source.scheme.fields:
        # The whole is shown beside an item, with its ID and every field in the table's order.
        raise Refusal(f"“{source.corpus}” holds texts that stand alone. Draw at random.")
    if plan.design in BY_ANSWER and not isinstance(source, Run):
        which = "A balanced" if plan.design == Study.Design.BALANCED else "An efficient"
        raise Refusal(f"{which} sample needs a run’s answers. Draw at random.")
    if plan.design != Study.Design.BALANCED:
        return
    widest = max((source.scheme.module(name) for name in modules), key=lambda m: len(m.options))
    if plan.size < len(widest.options):
        raise Refusal(
            f"A size of {plan.size} cannot be balanced over "
            f"the {len(widest.options)} answers of {widest.name}."
        )


def _candidates(
    source: Run | Unlabelled, leave_out: Sequence[Study]
) -> tuple[list[Candidate], list[int]]:
    """The sentences to draw from, in the order of paper name and index, and each one's paper."""
    found = _columns(source).in_order() if isinstance(source, Run) else _unlabelled(source)
    used = set(Item.objects.filter(study__in=leave_out).values_list("sentence_id", flat=True))
    rows = [row for row in found if row[0] not in used]
    if not rows:
        what = f"The run “{source}”" if isinstance(source, Run) else f"“{source.corpus}”"
        state = f"{'completed ' * isinstance(source, Run)}{source.corpus.nouns.sentence}s"
        raise Refusal(f"{what} has no {state}{' left' if used else ''} to draw from.")
    return [(pk, marks) for pk, _, marks in rows], [paper for _, paper, _ in rows]


def _unlabelled(source: Unlabelled) -> Iterator[tuple[int, int, str]]:
    everything_asked = signature.WRITTEN * len(source.scheme.modules)
    taken = sentences_taken(source.corpus, source.scheme.sections)
    # Sorted here, because databases collate names differently.
    found = sorted(taken.values_list("paper__name", "index", "pk", "paper_id"))
    return ((pk, paper, everything_asked) for _, _, pk, paper in found)


def _columns(run: Run) -> "RunColumns":
    from annotation.studies.population import RunColumns  # NumPy would slow `assign`.

    return RunColumns(run)
