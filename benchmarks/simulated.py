"""A corpus whose truth is known, and studies of it drawn by the real sampler."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from annotation.stats.study import StudyFigures
from annotation.stats.tables import VERIFICATION, ItemRow, JudgementRow, StratumRow, StudyTables
from annotation.studies.strata import Draw, draw_balanced, draw_chosen, some_of
from pipeline.schemes.module import Kind, Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.signature import encode


class SimulatedCorpus:
    """Yes/no modules that are always asked. Only the last is judged."""

    def __init__(
        self,
        answers: Sequence[ArrayLike],
        is_right: ArrayLike,
        papers: ArrayLike = 0,
        papers_drawn: int = 10,
    ) -> None:
        modules = [
            Module(name=f"q{n}", kind=Kind.YES_NO, title="Q", question="Is it?", instructions="")
            for n in range(len(answers))
        ]
        self.scheme = Scheme(name="simulated", title="Simulated", modules=tuple(modules))
        self.module = modules[-1]
        self.answers, self.is_right = np.transpose(answers).tolist(), np.asarray(is_right).tolist()
        self.papers = np.broadcast_to(papers, len(self.answers))
        self.papers_drawn = papers_drawn
        self.accuracy = float(np.mean(is_right))
        self.share = float(np.mean(np.equal(answers[-1], is_right)))
        names = self.scheme.module_names
        marks = [encode(self.scheme, dict(zip(names, row, strict=True))) for row in self.answers]
        self.candidates, self.counts = list(enumerate(marks)), Counter(marks)

    def draw(self, design: str, size: int, seed: int) -> Draw:
        modules, chance = [self.module.name], random.Random(seed)
        if design == "balanced":
            return draw_balanced(self.scheme, self.candidates, modules, size, seed)
        if design == "papers":
            papers = some_of(np.unique(self.papers).tolist(), self.papers_drawn, chance)
            chosen = np.flatnonzero(np.isin(self.papers, papers)).tolist()
        else:
            chosen = some_of(list(range(len(self.answers))), size, chance)
        return draw_chosen(self.scheme, self.candidates, modules, set(chosen))

    def study(self, design: str, size: int, seed: int) -> StudyFigures:
        strata = self.draw(design, size, seed).strata
        items = [self._item(number) for stratum in strata for number in stratum.sentence_ids]
        tables = StudyTables(
            self.scheme,
            [self.module.name],
            items,
            [JudgementRow(i.key, VERIFICATION, "a", self.is_right[i.index]) for i in items],
            [StratumRow(s.module, s.answer, s.population, s.wanted, s.drawn) for s in strata],
            signature_counts=self.counts,
            design=design,
        )
        return StudyFigures(tables)

    def _item(self, number: int) -> ItemRow:
        first, last = self.answers[number][0], self.answers[number][-1]
        paper = str(self.papers[number])
        return ItemRow(self.module.name, paper, number, last, {VERIFICATION: 1}, first_answer=first)
