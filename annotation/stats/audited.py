"""Each item's audited answer: the PI's ruling, else one protocol's majority, else the other's."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.stats.cells import cells_of
from annotation.stats.panels import Panel, Panels, panels_of
from annotation.stats.tables import (
    INDEPENDENT,
    PROTOCOLS,
    VERIFICATION,
    ItemKey,
    ItemRow,
    StudyTables,
)
from pipeline.schemes.module import Answer

RULING = "ruling"


@dataclass(frozen=True, slots=True)
class Audited:
    item: ItemRow
    answer: Answer | None
    source: str
    """`RULING` or a protocol, or empty where there is no answer."""
    ruling: Answer | None
    verification: Answer | None
    independent: Answer | None


def audited_answers(
    tables: StudyTables, reference: str = VERIFICATION, known: Panels | None = None
) -> dict[ItemKey, Audited]:
    """For every item that is not a catch trial. `known` saves forming the panels again."""
    panels: dict[tuple[str, ItemKey], Panel] = {
        (protocol, panel.item.key): panel
        for protocol, by_module in (known or panels_of(tables)).items()
        for module_panels in by_module.values()
        for panel in module_panels
    }
    order = [RULING, *sorted(PROTOCOLS, key=lambda protocol: protocol != reference)]
    audited = {}
    for item in tables.items:
        if item.is_catch:
            continue
        seated = {p: panels[p, item.key] for p in PROTOCOLS if (p, item.key) in panels}
        found = {protocol: panel.majority for protocol, panel in seated.items()}
        found[RULING] = tables.rulings.get(item.key)
        source = next((name for name in order if found.get(name) is not None), "")
        audited[item.key] = Audited(
            item,
            found.get(source),
            source,
            found[RULING],
            found.get(VERIFICATION),
            found.get(INDEPENDENT),
        )
    return audited


def item_weights(tables: StudyTables, audited: Mapping[ItemKey, Audited]) -> dict[ItemKey, float]:
    """For each item with an audited answer: how many of the corpus's sentences it stands for."""
    found: dict[ItemKey, float] = {}
    for name in tables.modules:
        items = [a.item for a in audited.values() if a.item.module == name and a.answer is not None]
        weights = cells_of(tables, tables.scheme.module(name)).weights(items)
        each = weights.weight[weights.of_items].tolist()
        if not weights.total:
            size = sum(stratum.population for stratum in tables.strata if stratum.module == name)
            each = [size / len(items) for _ in items if size]
        found |= zip((item.key for item in items), each, strict=False)
    return found
