"""What the people seated at one item said under one protocol, and what that decides."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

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


Panels = dict[str, dict[str, list[Panel]]]
"""By protocol, then module."""


def panels_of(tables: StudyTables, round: int = 1) -> Panels:
    """Leaves out catch trials, excluded people and the other rounds."""
    said: dict[str, dict[ItemKey, list[JudgementRow]]] = {p: defaultdict(list) for p in PROTOCOLS}
    for judgement in tables.judgements:
        if judgement.round == round and judgement.annotator not in tables.excluded:
            said[judgement.protocol][judgement.item].append(judgement)
    modules = {name: tables.scheme.module(name) for name in tables.modules}
    panels: Panels = {protocol: {name: [] for name in modules} for protocol in PROTOCOLS}
    for item in tables.items:
        if item.is_catch or item.module not in modules:
            continue
        for protocol in PROTOCOLS:
            judgements = said[protocol].get(item.key, [])
            if seats := max(item.seats.get(protocol, 0), len(judgements)):
                panel = _panel(modules[item.module], item, seats, judgements)
                panels[protocol][item.module].append(panel)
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


def _panel(module: Module, item: ItemRow, seats: int, judgements: Sequence[JudgementRow]) -> Panel:
    panel = Panel(item, seats, len(judgements))
    model = None if item.answer is None else comparable(module, item.answer)
    alike: dict[Hashable, list[Answer]] = {}
    for judgement in judgements:
        if judgement.value is None:
            continue
        answer = implied_answer(module, item, judgement)
        label = model if answer is item.answer else None
        if answer is not None:
            label = comparable(module, answer) if label is None else label
            panel.labels[judgement.annotator] = label
            alike.setdefault(label, []).append(answer)
        if judgement.protocol == VERIFICATION:
            panel.sides[judgement.annotator] = bool(judgement.value)
        elif model is not None:
            panel.sides[judgement.annotator] = label == model
    with_model = sum(panel.sides.values())
    if 2 * max(with_model, len(panel.sides) - with_model) > seats:
        panel.accepted = 2 * with_model > seats
    for answers in alike.values():
        if 2 * len(answers) > seats:
            # Texts that count as the same may be spelt differently; row order must not choose.
            panel.majority = max(answers, key=lambda a: (answers.count(a), str(a)))
    return panel
