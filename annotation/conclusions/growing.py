"""Adding items to a study's sample."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray

from annotation.models import Item, Study, Wave
from annotation.onboarding.practice import practised
from annotation.reports.cache import current_figures
from annotation.reports.loading import columns_of, population_of
from annotation.stats.cells import cells_of
from annotation.stats.conclusions.growth import Outlook
from annotation.stats.conclusions.sample import (
    AUDITED,
    checked_question,
    is_final_label,
    questions_of,
    sample_of,
)
from annotation.stats.estimates.labels import MISSING
from annotation.studies.items import frozen_items
from annotation.studies.sampling import LARGEST_SIZE
from annotation.studies.seats import usual_seats
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from pipeline.bulk import listed
from pipeline.pending import Pending
from pipeline.runs.status import refuse_if_importing
from pipeline.schemes.signature import decode

BY_CELL = (Study.Design.BALANCED, Study.Design.EFFICIENT, Study.Design.IMPORTED)
"""The others would stop being what their name says."""


@dataclass
class Growth:
    """What would be added for one question. Nothing is stored."""

    question: str
    now: float | None
    expected: float
    margin: float | None
    sentences: list[int]
    chosen: dict[str, list[int]]
    """Each module's new items, as sentence ids."""
    joins_cohort: bool
    cells: list[dict[str, Any]]
    number: int
    seed: str
    waiting: int
    """Rows that are drawn and not yet judged. `expected` counts on them."""

    @property
    def items(self) -> int:
        return sum(map(len, self.chosen.values()))


class Grower:
    def __init__(self, study: Study, question: str = "") -> None:
        self.study, scheme = study, study.scheme
        self._last_wave = study.waves.aggregate(last=Max("number"))["last"] or 1
        self._columns, self._population = columns_of(study), population_of(study)
        self.question = checked_question(scheme, study.modules, question)
        self._figures = current_figures(study)
        self._is_final = is_final_label(scheme, self.question)
        sample = sample_of(self._figures, self._population, self.question, study.reference, AUDITED)
        self._is_papers = study.design == Study.Design.PAPERS
        self._is_free = self._free(
            sample.labels.judged, sample.waiting + sample.undecided, sample.rows
        )
        by_cell = study.design in BY_CELL and not self._is_final
        self.outlook = Outlook(sample, self._is_free[sample.rows], by_cell)

    def plan(self, add: int | None = None, margin: float | None = None, later: int = 0) -> Growth:
        """`later` counts the waves that will be stored before this one."""
        _check(add, margin)
        outlook, number = self.outlook, self._last_wave + 1 + later
        wanted = add if add is not None else outlook.items_for(margin or 0)
        seed = f"{self.study.seed}:{self.question}:{number}"
        rows = self._draw(wanted, random.Random(seed))
        # Looked for only among those drawn, since reading every text would be slow.
        if known := practised(self.study, self._columns.sentences[rows].tolist()):
            self._is_free[self._columns.places(known)] = False
            sample = outlook.sample
            self.outlook = Outlook(sample, self._is_free[sample.rows], outlook.by_cell)
            return self.plan(add, margin, later)
        own = np.isin(outlook.sample.rows, rows)
        added = np.bincount(outlook.cell_of[own], minlength=len(outlook.cells)).tolist()
        return Growth(
            question=self.question,
            now=outlook.now,
            expected=outlook.margin_with(int(own.sum())),
            margin=margin,
            sentences=self._columns.sentences[rows].tolist(),
            chosen=self._items_on(rows),
            joins_cohort=self._is_final or self._is_papers,
            cells=self._described(added) if outlook.by_cell else [],
            number=number,
            seed=seed,
            waiting=len(outlook.sample.waiting),
        )

    def _free(self, judged: NDArray, others: list[int], rows: NDArray) -> NDArray:
        """Over the population: neither drawn for this question, a catch trial, nor a pilot's."""
        items, is_free = self.study.items, np.ones(len(self._population.papers) + 1, bool)
        is_free[rows[judged]] = is_free[rows[others]] = False
        barred = Item.objects.filter(study__in=self.study.leaves_out.all())
        barred |= items.all() if self._is_papers else items.filter(is_catch=True)
        if self._is_final:
            barred |= items.filter(in_cohort=True)
        is_free[self._columns.places(list(barred.values_list("sentence", flat=True)))] = False
        return is_free[:-1]

    def _draw(self, wanted: int, chance: random.Random) -> NDArray:
        """Rows of the population."""
        outlook, rows = self.outlook, self.outlook.sample.rows
        if not wanted:
            return rows[:0]
        rank = self._columns.rank()
        if outlook.by_cell:
            drawn: list[int] = []
            for cell, count in enumerate(outlook.added(wanted).tolist()):
                pool = rows[(outlook.cell_of == cell) & self._is_free[rows]]
                drawn += chance.sample(pool[np.argsort(rank[pool])].tolist(), count)
            return np.array(drawn, int)
        pool = np.flatnonzero(self._is_free & self._may_join(rows))
        pool = pool[np.argsort(rank[pool])]
        units = self._population.papers[pool] if self._is_papers else pool
        shuffled = list(dict.fromkeys(units.tolist()))
        chance.shuffle(shuffled)
        turns = dict(zip(shuffled, range(len(shuffled)), strict=True))
        turn = np.array([turns[unit] for unit in units.tolist()], int)
        counting = np.sort(turn[np.isin(pool, rows)])[:wanted]
        return pool[turn <= counting.max(initial=-1)]

    def _may_join(self, rows: NDArray) -> NDArray:
        """A tree module's cells hold sentences with no label too, which need the same chance."""
        may_join, scheme = np.full(len(self._is_free), self._is_papers), self.study.scheme
        may_join[rows] = True
        for module in scheme.tree_modules if self._is_final else ():
            may_join |= self._population.answers(scheme, module) != MISSING
        return may_join

    def _items_on(self, rows: NDArray) -> dict[str, list[int]]:
        study, scheme, modules = self.study, self.study.scheme, [self.question]
        if self._is_papers:
            modules = study.modules
        elif self._is_final:
            modules = [m.name for m in (*scheme.tree_modules, *scheme.providers.values())]
        held = set(study.items.values_list("module", "sentence"))
        signatures = self._population.signatures
        asked = [decode(scheme, marks) for marks in signatures.levels]
        pairs = list(
            zip(self._columns.sentences[rows].tolist(), signatures.codes[rows], strict=True)
        )
        return {
            name: [pk for pk, code in pairs if name in asked[code] and (name, pk) not in held]
            for name in study.modules
            if name in modules
        }

    def _described(self, added: list[int]) -> list[dict[str, Any]]:
        module = self.study.scheme.module(self.question)
        cells = cells_of(self._figures.tables, module)
        return [
            {"cell": cells.describe(cells.numbered(cell)), "size": size, "added": count}
            for cell, size, count in zip(
                self.outlook.cells, self.outlook.sizes.tolist(), added, strict=True
            )
        ]


def plan_growth(
    study: Study, question: str = "", add: int | None = None, margin: float | None = None
) -> list[Growth]:
    """With no question, for each module that has categories."""
    study.refuse_if_closed()
    questions = [checked_question(study.scheme, study.modules, question)]
    # Whole papers bring every module's items at once.
    if not question and study.design != Study.Design.PAPERS:
        questions = [q for q in questions_of(study.scheme, study.modules) if q in study.modules]
    growths: list[Growth] = []
    for name in questions:
        earlier = sum(bool(growth.sentences) for growth in growths)
        growths.append(Grower(study, name).plan(add, margin, earlier))
    if add and not any(growth.sentences for growth in growths):
        raise Refusal("Everything that could be drawn is already in the sample.")
    return growths


def grow_sample(study: Study, growths: list[Growth], by: Account | None = None) -> list[Item]:
    """Stores what was planned. New items have as many seats as the rest, for `assign` to fill."""
    growths, pending, items = [g for g in growths if g.sentences], Pending(), []
    if not growths:
        return []
    cohort = set(study.items.filter(in_cohort=True).values_list("sentence", flat=True))
    joining = {pk for growth in growths if growth.joins_cohort for pk in growth.sentences}
    for growth in growths:
        own = frozen_items(study, growth.chosen, cohort | joining)
        seats = {module: usual_seats(study, module) for module in growth.chosen}
        for item in own:
            item.wave, item.seats = growth.number, dict(seats[item.module])
        items += own
    pending.insert(items)
    pending.insert(_wave(study, growth) for growth in growths)
    with pending.transaction():
        Study.objects.select_for_update().get(pk=study.pk).refuse_if_closed()
        if study.run:
            refuse_if_importing(study.run, hold=True)
        if study.waves.filter(number__gte=growths[0].number).exists() or _clashes(study, growths):
            raise Refusal("The sample changed a moment ago, so nothing was added. Look again.")
        pending.write()
        study.items.filter(sentence__in=listed(joining)).update(in_cohort=True)
        audit.log(by, f"Grew the sample by {counted(len(items), 'item')}", study)
    return items


def _clashes(study: Study, growths: list[Growth]) -> bool:
    return any(
        study.items.filter(module=module, sentence__in=listed(ids)).exists()
        for growth in growths
        for module, ids in growth.chosen.items()
    )


def _wave(study: Study, growth: Growth) -> Wave:
    return Wave(
        study=study,
        number=growth.number,
        question=growth.question,
        margin=growth.margin,
        seed=growth.seed,
        cells=growth.cells,
        items=growth.items,
    )


def _check(add: int | None, margin: float | None) -> None:
    if (add is None) == (margin is None):
        raise Refusal("Give either a number of items to add, or a margin to reach.")
    if add is not None and not 1 <= add <= LARGEST_SIZE:
        raise Refusal(f"The items to add must be from 1 to {LARGEST_SIZE:,}, not {add}.")
    if margin is not None and not 0 < margin <= 0.5:
        raise Refusal(f"A margin is a proportion up to 0.5, such as 0.035 for ±3.5, not {margin}.")
