"""Several runs against one module's audited answers, for the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates import other_runs
from annotation.stats.estimates.correction import FEWEST_JUDGED, too_few
from annotation.stats.estimates.labels import MISSING
from annotation.stats.estimates.other_runs import Measures
from annotation.stats.estimates.scores import scores
from annotation.stats.figure import undefined
from annotation.stats.modules import NOT_CATEGORICAL
from annotation.stats.report import Data, flat
from annotation.stats.scoring import Score, Scored
from annotation.stats.weights import Weights
from pipeline.schemes.module import Answer, Module


@dataclass
class Compared:
    """One run on one module."""

    module: Module
    score: Score
    base: Score | None
    """The run that it is set against, unless it is that one."""
    is_own: bool = False
    """The sample was drawn by its answers."""

    @cached_property
    def measures(self) -> Measures:
        scored, count = self.score.scored, len(self.module.values)
        if isinstance(weights := self._weights(scored, self.score), Measures):
            return weights
        people = self._places([s.audited for s in scored])
        if self.is_own:
            values: Sequence[object] = self.module.values
            said = [
                values.index(c.answer) if c.answer in values else MISSING for c in weights.cells
            ]
            own = scores(weights, said, people, count)
            return Measures(self.score.corpus_accuracy, own.macro_f1, own.f1)
        found = other_runs.measures(
            weights, people, self._places([s.answer for s in scored]), count
        )
        return replace(found, accuracy=self.score.corpus_accuracy)

    @cached_property
    def pairs(self) -> list[tuple[Scored, Scored]]:
        """For the items that both answer: this run's, and the base's."""
        before = {s.item.key: s for s in self.base.scored} if self.base else {}
        return [(s, before[s.item.key]) for s in self.score.scored if s.item.key in before]

    @property
    def fixed(self) -> list[tuple[Scored, Scored]]:
        return [(now, then) for now, then in self.pairs if now.is_right and not then.is_right]

    @property
    def broken(self) -> list[tuple[Scored, Scored]]:
        return [(now, then) for now, then in self.pairs if then.is_right and not now.is_right]

    @property
    def still_wrong(self) -> list[tuple[Scored, Scored]]:
        return [(now, then) for now, then in self.pairs if not now.is_right and not then.is_right]

    @property
    def still_right(self) -> list[tuple[Scored, Scored]]:
        return [(now, then) for now, then in self.pairs if now.is_right and then.is_right]

    @cached_property
    def change(self) -> Measures | None:
        if self.base is None:
            return None
        now, then = ([pair[side] for pair in self.pairs] for side in (0, 1))
        if isinstance(weights := self._weights(now, self.score, self.base), Measures):
            return weights
        people, count = self._places([s.audited for s in now]), len(self.module.values)
        said, before = (self._places([s.answer for s in side]) for side in (now, then))
        return other_runs.change(weights, people, said, before, count)

    def data(self) -> Data:
        counts = {"fixed": len(self.fixed), "broken": len(self.broken)}
        change = self._data(self.change) | counts if self.change else None
        return self._data(self.measures) | {
            "unanswered": len(self.score.unanswered),
            "change": change,
        }

    def _data(self, found: Measures) -> Data:
        each = zip(self.module.values, found.f1, strict=True)
        by_answer = {str(answer): flat(f1=f1) for answer, f1 in each}
        return flat(accuracy=found.accuracy, macro_f1=found.macro_f1) | {"by_answer": by_answer}

    def _weights(self, scored: list[Scored], *runs: Score) -> Weights | Measures:
        """Or else figures that say why there are none."""
        weights = self.score.weights([s.item for s in scored])
        reason = too_few(len(scored), fewest=min(FEWEST_JUDGED, weights.total) or 1)
        if reason and any(run.unanswered for run in runs):
            reason = f"Only {len(scored)} of the audited items can be scored: a run lacks the rest."
        for run in runs:
            if run.lacks_too_many:
                reason = f"A run has failed or not reached {run.absent:,} of {run.audited:,} items."
        if not self.module.is_categorical:
            reason = NOT_CATEGORICAL
        none = undefined(reason or weights.why_undefined, len(scored))
        return Measures(none, none, [none] * len(self.module.values)) if none.reason else weights

    def _places(self, answers: Sequence[Answer]) -> NDArray:
        return np.array([self.module.values.index(answer) for answer in answers])
