"""Another run against a study's audited answers, as in the paper's Table 8."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from annotation.stats.agreement import cohen_kappas
from annotation.stats.anchoring import mcnemar, paired_gap
from annotation.stats.audited import Audited
from annotation.stats.cells import Cells
from annotation.stats.figure import Figure, share, undefined
from annotation.stats.modules import NO_MODEL, NOT_CATEGORICAL
from annotation.stats.study import StudyFigures
from annotation.stats.tables import VERIFICATION, ItemKey, ItemRow, SentenceKey
from annotation.stats.weights import NO_CORPUS, Cell, Weights, corpus_share
from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Answer, Answers, Category, Module

MOST_ABSENT = 0.1

NONE_SCORED = "The run answers no item that has an audited answer."


@dataclass(frozen=True)
class OtherRun:
    modules: Sequence[str]
    """Those of the study's modules that its scheme has too, with the same answers."""
    answers: Mapping[SentenceKey, Answers]
    labels: Mapping[SentenceKey, str]
    other_inputs: Set[ItemKey]
    """The items for which it read something else than the annotators did."""
    failed: Set[SentenceKey] = frozenset()
    """Those that it could not finish."""


@dataclass(frozen=True, slots=True)
class Scored:
    item: ItemRow
    audited: Answer
    answer: Answer
    is_right: bool
    first_is_right: bool | None
    has_other_input: bool = False


@dataclass
class Score:
    """Of one module, or with none of the final label."""

    module: Module | None
    scored: list[Scored] = field(default_factory=list)
    unanswered: list[ItemRow] = field(default_factory=list)
    """The run lacks the sentence, or did not ask the module of it."""
    unaudited: list[ItemRow] = field(default_factory=list)
    populations: Mapping[Category, int] = field(default_factory=dict)
    cells: Cells | None = None
    """The study's own. Without them, each of the first run's answers is one cell."""
    absent: int = 0
    """How many of the unanswered are on sentences that the run failed or has no result for."""

    @property
    def audited(self) -> int:
        return len(self.scored) + len(self.unanswered)

    @property
    def lacks_too_many(self) -> bool:
        return self.absent > MOST_ABSENT * self.audited

    @property
    def accuracy(self) -> Figure:
        return share((s.is_right for s in self.scored), NONE_SCORED)

    @property
    def first_accuracy(self) -> Figure:
        """The study's own run, on the same items."""
        return share(
            (s.first_is_right for s in self.scored), NO_MODEL if self.scored else NONE_SCORED
        )

    @property
    def same_input_accuracy(self) -> Figure:
        alike = (s.is_right for s in self.scored if not s.has_other_input)
        return share(alike, "It read no scored item as the annotators did.")

    @property
    def other_inputs(self) -> int:
        return sum(s.has_other_input for s in self.scored)

    @property
    def gap(self) -> Figure:
        first = self.first_accuracy
        return paired_gap(*self._parted, first.n) if first.n else first

    @property
    def p_value(self) -> float | None:
        return mcnemar(*self._parted) if self.first_accuracy.n else None

    @property
    def kappa(self) -> Figure:
        if self.module and not self.module.is_categorical:
            return undefined(NOT_CATEGORICAL)
        kappas = cohen_kappas({"run": str(s.answer), "people": str(s.audited)} for s in self.scored)
        return next(iter(kappas.values()), undefined(NONE_SCORED))

    @property
    def corpus_accuracy(self) -> Figure:
        """Weighted by how the sample was drawn, which rests on the first run's answers."""
        if not self.module or not self.module.is_categorical:
            return undefined(NO_CORPUS)
        weights = self.weights([s.item for s in self.scored])
        return corpus_share(weights, [s.is_right for s in self.scored])

    def weights(self, items: Sequence[ItemRow]) -> Weights:
        sizes = Counter({Cell(answer): size for answer, size in self.populations.items()})
        if self.cells:
            return self.cells.weights(items)
        return Weights(sizes, [Cell(item.answer) for item in items])

    @property
    def _parted(self) -> tuple[int, int]:
        pairs = [(s.is_right, s.first_is_right) for s in self.scored]
        return pairs.count((True, False)), pairs.count((False, True))


def module_scores(
    figures: StudyFigures, audited: Mapping[ItemKey, Audited], other: OtherRun
) -> dict[str, Score]:
    scheme = figures.tables.scheme
    own = (figures.modules[name][VERIFICATION] for name in other.modules)
    scores = {f.module.name: Score(f.module, populations=f.populations, cells=f.cells) for f in own}
    for key, found in audited.items():
        item, module = found.item, scheme.module(found.item.module)
        if not (score := scores.get(item.module)):
            continue
        answer = other.answers.get(item.sentence, {}).get(item.module)
        if found.answer is None:
            score.unaudited.append(item)
        elif answer is None:
            score.unanswered.append(item)
            score.absent += item.sentence not in other.answers or item.sentence in other.failed
        else:
            truth = comparable(module, found.answer)
            first = None if item.answer is None else comparable(module, item.answer) == truth
            is_right = comparable(module, answer) == truth
            differs = key in other.other_inputs
            score.scored.append(Scored(item, found.answer, answer, is_right, first, differs))
    return scores


def label_score(
    figures: StudyFigures, audited: Mapping[ItemKey, Audited], other: OtherRun
) -> Score:
    """On the sentences audited in the whole tree. Giving one of them no label is wrong."""
    scheme, score = figures.tables.scheme, Score(None)
    sentences: dict[SentenceKey, dict[str, Audited]] = {}
    for found in audited.values():
        sentences.setdefault(found.item.sentence, {})[found.item.module] = found
    for sentence, by_module in sentences.items():
        people = {m: a.answer for m, a in by_module.items() if a.answer is not None}
        if figures.tables.has_model:
            # As in the end-to-end check, the first run decides which sentences enter the tree.
            people |= scheme.tree.when
        else:
            people = scheme.tree.when | people
        asked = [module.name for module in scheme.tree_modules if module.is_asked(people)]
        if not (label := scheme.label(people)) or not all(name in people for name in asked):
            continue
        item = by_module[asked[0]].item
        if sentence not in other.labels:
            score.unanswered.append(item)
            continue
        first = {m: a.item.answer for m, a in by_module.items() if a.item.answer is not None}
        score.scored.append(
            Scored(
                item=item,
                audited=label,
                answer=other.labels[sentence],
                is_right=other.labels[sentence] == label,
                first_is_right=scheme.label({**scheme.tree.when, **first}) == label
                if first
                else None,
                has_other_input=any((name, *sentence) in other.other_inputs for name in asked),
            )
        )
    return score
