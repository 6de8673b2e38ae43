"""Accepted and rejected sentences of one path through the tree, as in the paper’s Table 9."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.stats.shared_set import by_sentence, model_answers
from annotation.stats.study import StudyFigures
from annotation.stats.tables import VERIFICATION, ItemRow
from pipeline.schemes.scheme import Path

OF_EACH_KIND = 2


@dataclass(frozen=True, slots=True)
class Example:
    item: ItemRow
    """The first that was rejected, if any was."""
    rejected: Sequence[str]
    """The modules on the path whose answer the verifiers rejected."""


def path_examples(figures: StudyFigures, path: Path) -> list[Example]:
    """An accepted one was accepted at every step; one rejected step is enough for the others."""
    scheme = figures.tables.scheme
    steps = [*path.when, *(module.name for module in scheme.extractions(path))]
    accepted, rejected = [], []
    for panels in by_sentence(figures.panels[VERIFICATION]).values():
        if scheme.path(model_answers(scheme, panels)) != path:
            continue
        found = [panels[name] for name in steps if name in panels]
        if against := [panel.item for panel in found if panel.accepted is False]:
            rejected.append(Example(against[0], [item.module for item in against]))
        elif len(found) == len(steps) and all(panel.accepted for panel in found):
            accepted.append(Example(found[0].item, ()))
    return [*accepted[:OF_EACH_KIND], *rejected[:OF_EACH_KIND]]
