"""What a module's figures say of using its labels. Each verdict rests on an interval."""

from dataclasses import dataclass
from enum import Enum, auto

from annotation.stats.cautions import (
    FEW_ITEMS,
    HIGH_ACCURACY,
    LOW_ALPHA,
    WEAK_ALPHA,
    Caution,
    has_many_undecided,
)
from annotation.stats.figure import Figure
from annotation.stats.modules import ModuleFigures
from annotation.stats.study import ByProtocol, StudyFigures
from annotation.stats.tables import INDEPENDENT, VERIFICATION
from pipeline.schemes.module import Option

RELIABLE_ALPHA = 0.8
MAY_FLATTER = ("leaked", "tuned", "few_papers", "not_drawn_from", "imported")
"""The warnings under which accuracy can be too high by more than its interval allows."""


class Verdict(Enum):
    GOOD = auto()
    UNEVEN = auto()
    CONTESTED = auto()
    UNCONFIRMED = auto()
    UNSURE = auto()
    POOR = auto()
    DISPUTED = auto()
    UNDECIDED = auto()
    EARLY = auto()
    # Without a model, on people's agreement:
    RELIABLE = auto()
    FAIR = auto()
    UNCLEAR = auto()
    WEAK = auto()
    ALONE = auto()
    # With a model or without:
    WRITTEN = auto()
    TOO_FEW = auto()


@dataclass(frozen=True)
class Weakness:
    option: Option
    score: Figure
    is_recall: bool


@dataclass(frozen=True)
class Trust:
    found: ModuleFigures
    """Under the protocol that the verdict rests on."""
    verdict: Verdict
    accuracy: Figure

    @property
    def weakness(self) -> Weakness | None:
        return _weakness(self.found)


def trust_in(figures: StudyFigures, cautions: list[Caution]) -> list[Trust]:
    """For each module."""
    doubted = {caution.module for caution in cautions if caution.kind in MAY_FLATTER}
    trusts = []
    for name, by_protocol in figures.modules.items():
        found = _evidence(by_protocol)
        accuracy = found.corpus_accuracy if found.module.is_categorical else found.accuracy
        if not figures.tables.has_model:
            verdict = _of_people(found)
        elif (verdict := _of_model(found, accuracy)) is Verdict.GOOD:
            if found.protocol == VERIFICATION or doubted & {name, ""}:
                verdict = Verdict.UNCONFIRMED
            elif _weakness(found):
                verdict = Verdict.UNEVEN
            elif agrees_weakly(found):
                verdict = Verdict.CONTESTED
        trusts.append(Trust(found, verdict, accuracy))
    return trusts


def agrees_weakly(found: ModuleFigures) -> bool:
    """By α itself, as a reader would judge it. That is enough for a doubt, not for a verdict."""
    alpha = found.alpha
    return alpha.n >= FEW_ITEMS and alpha.value is not None and alpha.value < WEAK_ALPHA


def _is_surely_weak(found: ModuleFigures) -> bool:
    return agrees_weakly(found) and (found.alpha.interval or (0, 1))[1] < WEAK_ALPHA


def _evidence(by_protocol: ByProtocol) -> ModuleFigures:
    """Blind answers once there are enough, since verifiers lean towards the model. But a written
    answer can be right in other words, which only a verifier can tell."""
    both = [by_protocol[INDEPENDENT], by_protocol[VERIFICATION]]
    if not both[0].module.is_categorical:
        both.reverse()
    most = max(both, key=lambda found: (len(found.decided), found.filled, found.seats))
    return next(filter(_has_enough, both), most)


def _has_enough(found: ModuleFigures) -> bool:
    corpus = found.weights.total if found.weights else 0
    return len(found.decided) >= min(FEW_ITEMS, corpus or FEW_ITEMS)


def _of_model(found: ModuleFigures, accuracy: Figure) -> Verdict:
    if not _has_enough(found) or not accuracy.interval:
        return Verdict.TOO_FEW
    if not found.module.is_categorical and found.protocol == INDEPENDENT:
        return Verdict.WRITTEN
    if _is_surely_weak(found) and (found.alpha.value or 0) < LOW_ALPHA:
        return Verdict.DISPUTED
    low, high = accuracy.interval
    if has_many_undecided(found):
        if found.is_provisional:
            return Verdict.EARLY
        # It is poor only if it would be so with every undecided item on the model's side.
        if not found.accuracy_bounds or max(high, found.accuracy_bounds[1]) >= HIGH_ACCURACY:
            return Verdict.UNDECIDED
    if high < HIGH_ACCURACY:
        return Verdict.POOR
    return Verdict.GOOD if low >= HIGH_ACCURACY else Verdict.UNSURE


def _of_people(found: ModuleFigures) -> Verdict:
    if found.panels and all(panel.seats < 2 for panel in found.panels):
        return Verdict.ALONE
    if found.raw_agreement.n < FEW_ITEMS:
        return Verdict.TOO_FEW
    if not found.module.is_categorical:
        return Verdict.WRITTEN
    if _is_surely_weak(found):
        return Verdict.WEAK
    low = found.alpha.interval[0] if found.alpha.interval else 0
    if low >= WEAK_ALPHA:
        return Verdict.RELIABLE if low >= RELIABLE_ALPHA else Verdict.FAIR
    return Verdict.UNCLEAR


def _weakness(found: ModuleFigures) -> Weakness | None:
    """The lowest precision or recall, if it is under the bar. A model that never gives a rare
    answer can still have a high accuracy."""
    low = [
        Weakness(option, score, is_recall)
        for option, precision, recall, *_ in found.score_rows
        for is_recall, score in ((False, precision), (True, recall))
        if score.value is not None and score.value < HIGH_ACCURACY
    ]
    return min(low, key=lambda weakness: weakness.score.value or 0, default=None)
