"""One module's figures under one protocol."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.stats import agreement
from annotation.stats.alpha import Level, Unit, alpha
from annotation.stats.alt_test import AltTest, alt_test
from annotation.stats.cells import Cells
from annotation.stats.corpus import corpus_accuracy, corrected_share
from annotation.stats.estimates.correction import FEWEST_JUDGED
from annotation.stats.estimates.labels import MISSING
from annotation.stats.estimates.scores import Scores, scores
from annotation.stats.figure import Figure, Interval, misleads, share, undefined
from annotation.stats.panels import Panel
from annotation.stats.weights import Weights, corpus_share
from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Category, Kind, Module, Option

NOT_ASSIGNED = "Nobody has been assigned to this protocol."
NO_MODEL = "The study has no run, so there is no model to compare with."
NOT_CATEGORICAL = "Written answers fall into no categories."
NOT_YES_NO = "It is defined only for a yes/no module."

MOST_PEOPLE_SHOWN, MOST_PAIRS_SHOWN = 8, 28


@dataclass(frozen=True)
class Share:
    option: Option
    model: float
    corrected: Figure

    @property
    def is_off(self) -> bool:
        return misleads(self.model, self.corrected.value or 0, self.corrected.interval or (0, 1))


@dataclass
class ModuleFigures:
    """Each figure is worked out when it is first asked for."""

    module: Module
    protocol: str
    panels: Sequence[Panel]
    populations: Mapping[Category, int]
    """How many of the corpus's sentences got each answer from the model."""
    with_intervals: bool = True
    why_empty: str = NOT_ASSIGNED
    is_waiting: bool = False
    """More items will join it as other modules' seats are filled."""
    cells: Cells | None = None
    """None under estimator 1, and for a composite."""

    @cached_property
    def seats(self) -> int:
        return sum(panel.seats for panel in self.panels)

    @cached_property
    def filled(self) -> int:
        return sum(panel.filled for panel in self.panels)

    @property
    def is_provisional(self) -> bool:
        return self.is_waiting or self.filled < self.seats

    @cached_property
    def has_model(self) -> bool:
        return any(panel.item.answer is not None for panel in self.panels)

    @cached_property
    def undecided(self) -> int:
        return sum(not panel.is_decided for panel in self.panels)

    @cached_property
    def accuracy(self) -> Figure:
        return self._accuracy(self.panels, "No item is decided yet.")

    @cached_property
    def by_answer(self) -> dict[Category, Figure]:
        """The accuracy among the items where the model gave each answer."""
        return {
            option.value: self._accuracy(
                [panel for panel in self.panels if panel.item.answer == option.value],
                f"No item where the model said “{option.name}” is decided.",
            )
            for option in self.module.options
        }

    @property
    def accuracy_positive(self) -> Figure:
        return self.by_answer.get(True, undefined(NOT_YES_NO))

    @property
    def accuracy_negative(self) -> Figure:
        return self.by_answer.get(False, undefined(NOT_YES_NO))

    @cached_property
    def corpus_accuracy(self) -> Figure:
        if not self.module.is_categorical:
            return undefined(NOT_CATEGORICAL)
        if self.accuracy.value is None:
            return self.accuracy
        if self.weights is None:
            return corpus_accuracy(self.by_answer, self.populations)
        return corpus_share(self.weights, [bool(panel.accepted) for panel in self.decided])

    @cached_property
    def corrected_share(self) -> Figure:
        if self.module.kind is not Kind.YES_NO:
            return undefined(NOT_YES_NO)
        if self.accuracy.value is None:
            return self.accuracy
        if self.weights is None:
            return corrected_share(self.by_answer, self.populations)
        yes = [panel.majority is True for panel in self.decided]
        return corpus_share(self.weights, yes, {True: 1, False: 0})

    @cached_property
    def _named(self) -> tuple[list[Panel], Weights] | None:
        """The items that have a majority's answer, once there are enough to weight."""
        if not (self.cells and self.module.is_categorical and self.has_model):
            return None
        judged = [panel for panel in self.panels if panel.majority is not None]
        weights = self.cells.weights([panel.item for panel in judged])
        if weights.why_undefined or len(judged) < min(FEWEST_JUDGED, weights.total):
            return None
        return judged, weights

    @cached_property
    def scores(self) -> Scores | None:
        """For the corpus. None until enough items have a majority's answer."""
        if not self._named:
            return None
        (judged, weights), values = self._named, self.module.values
        places: dict[object, int] = {value: place for place, value in enumerate(values)}
        said = [places.get(cell.answer, MISSING) for cell in weights.cells]
        people = np.array([places[panel.majority] for panel in judged])
        return scores(weights, said, people, len(values), self.with_intervals)

    @property
    def score_rows(self) -> list[tuple[Option, Figure, Figure, Figure, list[Figure]]]:
        """Each answer's precision, recall, F1 and row of the confusion matrix."""
        if not (found := self.scores):
            return []
        each = (found.precision, found.recall, found.f1, found.confusion)
        return list(zip(self.module.options, *each, strict=True))

    @property
    def commonest(self) -> Option | None:
        return self.module.options[self.scores.commonest] if self.scores else None

    @property
    def unnamed(self) -> int:
        """Items that a majority rejects without agreeing on another answer."""
        return sum(panel.majority is None for panel in self.decided)

    @cached_property
    def decided(self) -> list[Panel]:
        """For or against the model."""
        return [panel for panel in self.panels if panel.accepted is not None]

    @cached_property
    def weights(self) -> Weights | None:
        return self.cells.weights([panel.item for panel in self.decided]) if self.cells else None

    def bounds(self, outcome: Callable[[Panel], bool]) -> Interval | None:
        """The corpus's share with `outcome`, if none of the undecided items had it, and if all."""
        if not self.cells or not self.decided:
            return None
        weights = self.cells.weights([panel.item for panel in self.panels])
        low, high = (
            corpus_share(
                weights, [guess if p.accepted is None else outcome(p) for p in self.panels]
            )
            for guess in (False, True)
        )
        return None if low.value is None or high.value is None else (low.value, high.value)

    @cached_property
    def accuracy_bounds(self) -> Interval | None:
        return self.bounds(lambda p: bool(p.accepted)) if self.module.is_categorical else None

    @cached_property
    def furthest_share(self) -> Share | None:
        """That of the answer which the correction moves most; of two answers, the first."""
        if not self._named:
            return None
        judged, weights = self._named

        def given(value: Category) -> tuple[list[bool], dict[Category, float]]:
            said = {other: float(other == value) for other in self.module.values}
            return [panel.majority == value for panel in judged], said

        def model(value: Category) -> float:
            return sum(n for cell, n in weights.sizes.items() if cell.answer == value)

        def moved(option: Option) -> float:
            corrected = weights.size @ weights.means(*given(option.value))
            return round(abs(corrected - model(option.value)), 6)

        option = max(self.module.options, key=moved)
        corrected = corpus_share(weights, *given(option.value))
        return Share(option, model(option.value) / weights.total, corrected)

    @property
    def model_share(self) -> float | None:
        """W: the share of the corpus where the model said yes."""
        total = sum(self.populations.values())
        is_known = total and self.module.kind is Kind.YES_NO
        return self.populations.get(True, 0) / total if is_known else None

    @property
    def level(self) -> Level:
        return "ordinal" if self.module.kind is Kind.ORDINAL else "nominal"

    @cached_property
    def units(self) -> list[Unit]:
        """Each item's labels. On an ordinal scale they are the options' places."""
        if self.level == "nominal":
            return [panel.labels for panel in self.panels]
        return [{who: self._placed(x) for who, x in p.labels.items()} for p in self.panels]

    @cached_property
    def alpha(self) -> Figure:
        return self._no_categories or alpha(self.units, self.level, self.with_intervals)

    @cached_property
    def fleiss_kappa(self) -> Figure:
        return self._no_categories or agreement.fleiss_kappa(self.units)

    @cached_property
    def raw_agreement(self) -> Figure:
        """For written answers, agreement on siding with the model, where there is one."""
        if not self.panels:
            return undefined(self.why_empty)
        is_categorical = self.module.is_categorical
        return agreement.raw_agreement(panel.compared(is_categorical) for panel in self.panels)

    @cached_property
    def prevalence(self) -> dict[Category, float]:
        shares = agreement.prevalence(panel.labels for panel in self.panels)
        return {value: shares.get(value, 0.0) for value in self.module.values if shares}

    @property
    def yes_prevalence(self) -> float | None:
        return self.prevalence.get(True)

    @cached_property
    def majority_shares(self) -> dict[Category, Figure]:
        """Each answer's share of the items on which one answer has a majority."""
        found = [panel.majority for panel in self.panels if panel.majority is not None]
        reason = "No item is decided yet."
        return {value: share((x == value for x in found), reason) for value in self.module.values}

    @cached_property
    def cohen_kappas(self) -> dict[agreement.Pair, Figure]:
        return {} if self._no_categories else agreement.cohen_kappas(self.units)

    @cached_property
    def alphas_without(self) -> dict[str, Figure]:
        return {} if self._no_categories else agreement.alphas_without(self.units, self.level)

    @cached_property
    def alphas_without_in_full(self) -> dict[str, Figure]:
        """With intervals, which are slow. So in a crowd it is only of those who agree least."""
        if self._no_categories:
            return {}
        names = (
            agreement.least_agreeing(self.units)[:MOST_PEOPLE_SHOWN] if self.is_crowded else None
        )
        return agreement.alphas_without(self.units, self.level, True, names)

    @cached_property
    def shown_kappas(self) -> tuple[dict[agreement.Pair, Figure], int]:
        """Those that a page has room for, and how many there are."""
        if self._no_categories:
            return {}, 0
        return agreement.best_known_kappas(self.units, MOST_PAIRS_SHOWN)

    @cached_property
    def people(self) -> int:
        return len({name for unit in self.units for name in unit})

    @property
    def is_crowded(self) -> bool:
        return self.people > MOST_PEOPLE_SHOWN

    @cached_property
    def confusion(self) -> dict[Category, dict[Category, int]]:
        """Items by the model's answer, then by the majority's."""
        if self._no_categories or not self.has_model:
            return {}
        counts = Counter((panel.item.answer, panel.majority) for panel in self.panels)
        values = self.module.values
        return {said: {found: counts[said, found] for found in values} for said in values}

    def alt_test(self, epsilon: float) -> AltTest:
        """It means something only for independent labels."""
        answered = [
            (unit, self._placed(comparable(self.module, panel.item.answer)))
            for unit, panel in zip(self.units, self.panels, strict=True)
            if panel.item.answer is not None
        ]
        return alt_test(answered, epsilon, is_numeric=self.level != "nominal")

    def _placed(self, label: Hashable) -> Hashable:
        return label if self.level == "nominal" else self.module.values.index(label)

    def _accuracy(self, panels: Sequence[Panel], reason: str) -> Figure:
        if not self.panels:
            return undefined(self.why_empty)
        return share((panel.accepted for panel in panels), reason if self.has_model else NO_MODEL)

    @property
    def _no_categories(self) -> Figure | None:
        if not self.module.is_categorical:
            return undefined(NOT_CATEGORICAL)
        return None if self.panels else undefined(self.why_empty)
