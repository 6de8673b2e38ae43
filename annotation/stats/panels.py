"""What the people seated at one item said under one protocol, and what that decides."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from annotation.stats.tables import (
    PROTOCOLS,
    VERIFICATION,
    ItemKey,
    ItemRow,
    JudgementRow,
    StudyTables,
)
from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Answer, Module


@dataclass(slots=True)
class Panel:
    item: ItemRow
    seats: int
    filled: int
    labels: dict[str, Hashable] = field(default_factory=dict)
    """Each annotator's answer, given or implied, in the form that is compared."""
    sides: dict[str, bool] = field(default_factory=dict)
    """Whether each annotator sides with the model. "Cannot judge" is on neither side."""
    accepted: bool | None = None
    """Whether more than half of the seats side with the model or against it. None: undecided."""
    majority: Answer | None = None
    """The answer that more than half of the seats gave or implied."""

    @property
    def is_decided(self) -> bool:
        return self.accepted is not None or self.majority is not None

    @property
    def is_split(self) -> bool:
        return len(set(self.labels.values())) > 1 or len(set(self.sides.values())) > 1

    def compared(self, is_categorical: bool) -> Mapping[str, Hashable]:
        """What agreement is measured on: the labels, or for a model's writing the sides."""
        return self.labels if is_categorical or self.item.answer is None else self.sides


Panels = dict[str, dict[str, list[Panel]]]
"""By protocol, then module."""
Comparer = Callable[[Answer], Hashable]


def panels_of(tables: StudyTables, round: int = 1) -> Panels:
    """Leaves out catch trials, excluded people and the other rounds."""
    said: dict[str, dict[ItemKey, list[JudgementRow]]] = {p: defaultdict(list) for p in PROTOCOLS}
    for judgement in tables.judgements:
        if judgement.round == round and judgement.annotator not in tables.excluded:
            said[judgement.protocol][judgement.item].append(judgement)
    modules = {name: tables.scheme.module(name) for name in tables.modules}
    compare = {name: _comparer(module) for name, module in modules.items()}
    panels: Panels = {protocol: {name: [] for name in modules} for protocol in PROTOCOLS}
    for item in tables.items:
        if item.is_catch or (name := item.module) not in modules:
            continue
        for protocol in PROTOCOLS:
            judgements = said[protocol].get(item.key, ())
            if seats := max(item.seats.get(protocol, 0), len(judgements)):
                panel = _panel(modules[name], item, seats, judgements, compare[name])
                panels[protocol][name].append(panel)
    return panels


def implied_answer(module: Module, item: ItemRow, judgement: JudgementRow) -> Answer | None:
    """The answer that a judgement stands for. Rejecting a text, for one, implies none."""
    if judgement.protocol != VERIFICATION or judgement.value is None:
        return judgement.value
    if judgement.value:
        return item.answer
    if judgement.correction is None and len(module.options) == 2:
        return next(value for value in module.values if value != item.answer)
    return judgement.correction


def _comparer(module: Module) -> Comparer | None:
    """None where answers are compared as they are."""
    return None if module.is_categorical else partial(comparable, module)


def _panel(
    module: Module,
    item: ItemRow,
    seats: int,
    said: Sequence[JudgementRow],
    compare: Comparer | None,
) -> Panel:
    labels: dict[str, Hashable] = {}
    sides: dict[str, bool] = {}
    model = compare(item.answer) if compare and item.answer is not None else item.answer
    alike: dict[Hashable, list[Answer]] = {}
    for judgement in said:
        if judgement.value is None:
            continue
        answer = implied_answer(module, item, judgement)
        label: Any = model if answer is item.answer else answer
        if answer is not None:
            if compare and answer is not item.answer:
                label = compare(answer)
            labels[judgement.annotator] = label
            alike.setdefault(label, []).append(answer)
        if judgement.protocol == VERIFICATION:
            sides[judgement.annotator] = bool(judgement.value)
        elif model is not None:
            sides[judgement.annotator] = label == model
    panel = Panel(item, seats, len(said), labels, sides)
    with_model = sum(sides.values())
    if 2 * with_model > seats or 2 * (len(sides) - with_model) > seats:
        panel.accepted = 2 * with_model > seats
    for answers in alike.values():
        if 2 * len(answers) > seats:
            panel.majority = _usual_spelling(answers) if compare else answers[0]
    return panel


def _usual_spelling(answers: list[Answer]) -> Answer:
    """Texts that count as the same may be spelt differently; row order must not choose."""
    return max(answers, key=lambda answer: (answers.count(answer), str(answer)))
