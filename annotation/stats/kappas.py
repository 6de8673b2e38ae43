"""Reproducibility, stability and category diagnostics, after Teufel and Moens (1999).

Every K here pools the coders' marginals, as Siegel and Castellan's and Fleiss's do.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from annotation.stats.agreement import fleiss_kappa, prevalence
from annotation.stats.alpha import Unit
from annotation.stats.figure import Figure, undefined
from annotation.stats.modules import NO_MODEL
from annotation.stats.panels import Panel, Panels, panels_of
from annotation.stats.study import StudyFigures
from pipeline.schemes.module import Kind, Module
from pipeline.schemes.scheme import Scheme

Merging = Mapping[Hashable, Hashable]
"""What each answer counts as."""
_MACHINE = ""  # No annotator has this name.


@dataclass(frozen=True)
class Coding:
    """One module's labels under one protocol, in the first round and any later ones."""

    module: Module
    protocol: str
    panels: Sequence[Panel]
    later: Sequence[Sequence[Panel]]
    merging: Merging
    scheme: Scheme

    @cached_property
    def _units(self) -> list[Unit]:
        return [{who: self.merging[x] for who, x in p.labels.items()} for p in self.panels]

    @cached_property
    def reproducibility(self) -> Figure:
        return fleiss_kappa(self._units)

    @cached_property
    def with_model(self) -> Figure:
        """With the machine as one more coder."""
        joined = [
            {**unit, _MACHINE: self.merging[panel.item.answer]}  # type: ignore[index]
            for unit, panel in zip(self._units, self.panels, strict=True)
            if panel.item.answer is not None
        ]
        return fleiss_kappa(joined) if joined else undefined(NO_MODEL)

    @cached_property
    def stability(self) -> dict[str, Figure]:
        """For each person who judged again: K between their own rounds."""
        said: dict[str, dict[Hashable, dict[str, Hashable]]] = defaultdict(dict)
        repeaters = {who for panels in self.later for panel in panels for who in panel.labels}
        for number, panels in enumerate([self.panels, *self.later]):
            for panel in panels:
                for who in repeaters.intersection(panel.labels):
                    rounds = said[who].setdefault(panel.item.key, {})
                    rounds[str(number)] = self.merging[panel.labels[who]]
        return {who: fleiss_kappa(said[who].values()) for who in sorted(said)}

    @cached_property
    def distribution(self) -> dict[Hashable, float | None]:
        """Each answer's share of the people's labels."""
        shares = prevalence(self._units)
        return {x: shares.get(x, 0.0) if shares else None for x in self.merging.values()}

    @cached_property
    def diagnostics(self) -> dict[Hashable, Figure]:
        """Krippendorff's: K for each answer against all the others taken as one."""
        return {
            one: fleiss_kappa({who: x == one for who, x in unit.items()} for unit in self._units)
            for one in dict.fromkeys(self.merging.values())
        }

    @cached_property
    def groupings(self) -> dict[str, "Coding"]:
        found = groupings_of(self.scheme, self.module)
        return {name: replace(self, merging=merging) for name, merging in found.items()}


def codings_of(figures: StudyFigures) -> list[Coding]:
    """Of the modules that offer a choice or a scale, and of yes/no ones that were repeated."""
    tables = figures.tables
    numbers = sorted({judgement.round for judgement in tables.judgements} - {1})
    rounds: list[Panels] = [panels_of(tables, number) for number in numbers]
    found = []
    for module in map(tables.scheme.module, tables.modules):
        for protocol in figures.protocols if module.is_categorical else ():
            first = figures.panels[protocol][module.name]
            later = [panels[protocol][module.name] for panels in rounds]
            unmerged: Merging = {value: value for value in module.values}
            coding = Coding(module, protocol, first, later, unmerged, tables.scheme)
            if first and (module.kind is not Kind.YES_NO or coding.stability):
                found.append(coding)
    return found


def groupings_of(scheme: Scheme, module: Module) -> dict[str, Merging]:
    """Coarser schemes: label groups named "coarse/…" that share out all of a module's answers."""
    labels = {value: scheme.label({module.name: value}) for value in module.values}
    families: dict[str, list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for group, members in scheme.groups.items():
        family, _, name = group.partition("/")
        families[family] += [(value, name) for value, label in labels.items() if label in members]
    return {
        family: dict(pairs)
        for family, pairs in families.items()
        if len(pairs) == len(dict(pairs)) == len(labels) and len(set(dict(pairs).values())) > 1
    }
