"""The items that call for a ruling, and why."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import models

from annotation.models import Assignment, Study
from annotation.reports.cache import current_figures
from annotation.stats.panels import Panel
from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Answer, Module


class Cause(models.TextChoices):
    UNDECIDED = "undecided", "No majority"
    SPLIT = "split", "Split"
    REJECTED = "rejected", "Rejected"
    FLAGGED = "flagged", "Flagged"
    CANNOT_JUDGE = "cannot_judge", "Cannot judge"


@dataclass(frozen=True)
class Dispute:
    item_id: int
    module: str
    causes: list[Cause]
    ruling: Answer | None


def disputes(study: Study) -> list[Dispute]:
    """By module, then paper. Catch trials, repeats and excluded people raise none."""
    figures = current_figures(study)
    tables, panels = figures.tables, defaultdict(list)
    for by_module in figures.panels.values():
        for module_panels in by_module.values():
            for panel in module_panels:
                panels[panel.item.id].append(panel)
    flags = Assignment.objects.filter(
        batch__participant__study=study,
        batch__participant__exclusion_reason="",
        round=1,
        is_flagged=True,
        is_lapsed=False,
    )
    flagged = set(flags.values_list("item_id", flat=True))
    found = []
    for item in sorted(tables.items, key=lambda item: study.modules.index(item.module)):
        if item.is_catch:
            continue
        causes = _causes(study.scheme.module(item.module), panels[item.id], item.id in flagged)
        ruling = tables.rulings.get(item.key)
        # A ruling stays in reach after the disagreement behind it has gone.
        if causes or ruling is not None:
            found.append(Dispute(item.id, item.module, causes, ruling))
    return found


def _causes(module: Module, panels: list[Panel], is_flagged: bool) -> list[Cause]:
    majorities = {comparable(module, p.majority) for p in panels if p.majority is not None}
    is_complete = bool(panels) and all(panel.filled == panel.seats for panel in panels)
    applies = {
        Cause.UNDECIDED: is_complete and not majorities,
        Cause.SPLIT: len(majorities) > 1 or any(panel.is_split for panel in panels),
        Cause.REJECTED: any(panel.accepted is False for panel in panels),
        Cause.FLAGGED: is_flagged,
        Cause.CANNOT_JUDGE: any(p.filled > len({*p.labels, *p.sides}) for p in panels),
    }
    return [cause for cause, holds in applies.items() if holds]
