"""The items behind a number."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from annotation.stats.panels import Panel
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, PROTOCOLS, VERIFICATION, ItemRow
from pipeline.schemes.module import Module


@dataclass(slots=True)
class Listed:
    """One item, with its panel under each protocol."""

    module: Module
    """Its own, or the composite that it stands for."""
    item: ItemRow
    panels: dict[str, Panel]

    def accepted(self, protocol: str) -> bool | None:
        return self.panels[protocol].accepted if protocol in self.panels else None

    def compared(self, panel: Panel) -> Collection[str]:
        return panel.compared(self.module.is_categorical).keys()


def _parts(row: Listed, shown: bool) -> bool:
    return row.accepted(VERIFICATION) is shown and row.accepted(INDEPENDENT) is (not shown)


OUTCOMES: dict[str, tuple[str, Callable[[Listed, Panel], bool]]] = {
    "decided": ("Decided", lambda _, p: p.is_decided),
    "accepted": ("Majority with the model", lambda _, p: p.accepted is True),
    "rejected": ("Majority against the model", lambda _, p: p.accepted is False),
    "undecided": ("Undecided", lambda _, p: not p.is_decided),
    "compared": ("Judged by two or more", lambda row, p: len(row.compared(p)) > 1),
    "split": ("Annotators disagree", lambda _, p: p.is_split),
    "both": (
        "Decided under both protocols",
        lambda row, _: all(row.accepted(protocol) is not None for protocol in PROTOCOLS),
    ),
    "only_verification": ("Accepted only when shown", lambda row, _: _parts(row, shown=True)),
    "only_independent": ("Accepted only when blind", lambda row, _: _parts(row, shown=False)),
}


@dataclass(frozen=True)
class Selection:
    """An empty field selects everything. Answers are written as `str` writes them."""

    module: str = ""
    protocol: str = ""
    outcome: str = ""
    answer: str = ""
    majority: str = ""
    annotator: Sequence[str] = ()
    without: str = ""
    """Two or more people other than this one gave a label."""


def selected(figures: StudyFigures, selection: Selection) -> list[Listed]:
    return [row for row in _rows(figures, selection.module) if _matches(row, selection)]


def _rows(figures: StudyFigures, module: str) -> list[Listed]:
    rows = {
        item.key: Listed(figures.tables.scheme.module(item.module), item, {})
        for item in figures.tables.items
        if not item.is_catch and module in ("", item.module)
    }
    for name in [module] if module else figures.modules:
        for protocol, measured in figures.modules_and_composites[name].items():
            for panel in measured.panels:
                row = rows.setdefault(panel.item.key, Listed(measured.module, panel.item, {}))
                row.panels[protocol] = panel
    return list(rows.values())


def _matches(row: Listed, wanted: Selection) -> bool:
    if wanted.answer and str(row.item.answer) != wanted.answer:
        return False
    if not (
        wanted.protocol or wanted.outcome or wanted.majority or wanted.annotator or wanted.without
    ):
        return True
    return any(
        wanted.protocol in ("", protocol)
        and (not wanted.majority or str(panel.majority) == wanted.majority)
        and all(name in row.compared(panel) for name in wanted.annotator)
        and (not wanted.without or len(panel.labels.keys() - {wanted.without}) > 1)
        and (not wanted.outcome or OUTCOMES[wanted.outcome][1](row, panel))
        for protocol, panel in row.panels.items()
    )
