"""The sentences decided in every module of the tree, and the figures that need them whole."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from annotation.stats.panels import Panel
from annotation.stats.tables import VERIFICATION, SentenceKey
from pipeline.schemes.module import Answer, Kind, Module
from pipeline.schemes.scheme import Composite, Path, Scheme

NONE_SHARED = "Nothing is yet decided in every module of the tree."

Sentence = Mapping[str, Panel]
"""One sentence's panels under one protocol, by module."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """One sentence's way through the tree: the model's, and the human majorities'."""

    panels: Sentence
    path: Path
    human_label: str
    is_correct: bool


def by_sentence(panels: Mapping[str, Sequence[Panel]]) -> Mapping[SentenceKey, Sentence]:
    sentences: dict[SentenceKey, dict[str, Panel]] = defaultdict(dict)
    for name, module_panels in panels.items():
        for panel in module_panels:
            sentences[panel.item.sentence][name] = panel
    return sentences


def shared_set(
    scheme: Scheme, panels: Mapping[str, Sequence[Panel]], also: Sequence[str] = ()
) -> dict[SentenceKey, Sentence]:
    """Decided in each tree module, each extraction and each of `also`, wherever it was asked."""
    needed = [*scheme.tree_modules, *scheme.providers.values(), *map(scheme.module, also)]
    sentences = by_sentence(panels)
    return {key: found for key, found in sentences.items() if _is_decided(scheme, needed, found)}


def outcomes(
    scheme: Scheme, protocol: str, shared: Mapping[SentenceKey, Sentence]
) -> dict[SentenceKey, Outcome]:
    found = {}
    for key, panels in shared.items():
        if path := scheme.path(model_answers(scheme, panels)):
            majorities = {m: p.majority for m, p in panels.items() if p.majority is not None}
            human = {**majorities, **scheme.tree.when}
            label = scheme.label(human)
            is_vetoed = protocol == VERIFICATION and _lacks_target(scheme, panels, human)
            found[key] = Outcome(panels, path, label, label == path.label and not is_vetoed)
    return found


def as_module(composite: Composite) -> Module:
    question = f"Are {' and '.join(composite.all_of)} both answered yes?"
    return Module(
        name=composite.name,
        kind=Kind.YES_NO,
        title=composite.title,
        question=question,
        instructions="",
    )


def composite_panels(composite: Composite, shared: Mapping[SentenceKey, Sentence]) -> list[Panel]:
    """The composite as if it had been one yes/no question. Each item is that of its first part."""
    return [
        _joined(composite, panels)
        for panels in shared.values()
        if all(name in panels for name in composite.all_of)
    ]


def _joined(composite: Composite, panels: Sentence) -> Panel:
    parts = [panels[name] for name in composite.all_of]
    checked = [*parts, *([panels[composite.extraction]] if composite.extraction in panels else [])]
    people = [name for name in parts[0].labels if all(name in part.labels for part in parts)]
    return Panel(
        item=replace(parts[0].item, answer=all(part.item.answer for part in parts)),
        seats=sum(panel.seats for panel in checked),
        filled=sum(panel.filled for panel in checked),
        labels={name: all(part.labels[name] for part in parts) for name in people},
        accepted=all(panel.accepted for panel in checked),
        majority=all(part.majority for part in parts),
    )


def model_answers(scheme: Scheme, panels: Sentence) -> dict[str, Answer]:
    given = {name: p.item.answer for name, p in panels.items() if p.item.answer is not None}
    return {**scheme.tree.when, **given}


def _is_decided(scheme: Scheme, needed: Sequence[Module], panels: Sentence) -> bool:
    answers, is_asked = model_answers(scheme, panels), False
    for module in needed:
        if module.name in panels or module.is_asked(answers):
            if module.name not in panels or panels[module.name].accepted is None:
                return False
            is_asked = True
    return is_asked


def _lacks_target(scheme: Scheme, panels: Sentence, human: Mapping[str, Answer]) -> bool:
    """Whether the later modules were verified on an input that the verifiers would not accept."""
    return any(
        not panels[name].accepted if (name := module.name) in panels else module.is_asked(human)
        for module in scheme.providers.values()
    )
