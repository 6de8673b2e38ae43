"""A study's figures. The dashboard, the report and the export all read them from here."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from annotation.stats.anchoring import Anchoring, anchoring
from annotation.stats.cells import cells_of
from annotation.stats.figure import Figure, share
from annotation.stats.modules import NOT_ASSIGNED, ModuleFigures
from annotation.stats.order import OrderEffect, order_effects
from annotation.stats.panels import Panels, panels_of
from annotation.stats.reliability import LabelFigures, label_figures
from annotation.stats.shared_set import (
    NONE_SHARED,
    Outcome,
    Sentence,
    as_module,
    composite_panels,
    outcomes,
    shared_set,
)
from annotation.stats.tables import INDEPENDENT, PROTOCOLS, VERIFICATION, SentenceKey, StudyTables
from pipeline.schemes.module import Category, Module
from pipeline.schemes.scheme import Composite
from pipeline.schemes.signature import mark

ByProtocol = dict[str, ModuleFigures]
ESTIMATOR = 2


@dataclass
class StudyFigures:
    """Each figure is worked out when it is first asked for."""

    tables: StudyTables
    with_intervals: bool = True
    estimator: int = ESTIMATOR
    """How figures are weighted to the corpus. An earlier one only checks an earlier export."""

    @cached_property
    def panels(self) -> Panels:
        return panels_of(self.tables)

    @cached_property
    def protocols(self) -> list[str]:
        """Those that are in use."""
        return [protocol for protocol in PROTOCOLS if any(self.panels[protocol].values())]

    @cached_property
    def paired_protocols(self) -> list[str]:
        """Those that seat two or more people at an item, without which nobody can agree."""
        return [
            protocol
            for protocol in self.protocols
            if any(panel.seats > 1 for panels in self.panels[protocol].values() for panel in panels)
        ]

    @cached_property
    def modules(self) -> dict[str, ByProtocol]:
        return {name: self._module(self.tables.scheme.module(name)) for name in self.tables.modules}

    @cached_property
    def composites(self) -> dict[str, ByProtocol]:
        return {
            composite.name: {p: self._composite(composite, p) for p in PROTOCOLS}
            for composite in self.tables.scheme.composites
            if self.tables.has_model and set(composite.all_of) <= set(self.tables.modules)
        }

    @property
    def modules_and_composites(self) -> dict[str, ByProtocol]:
        return {**self.modules, **self.composites}

    @cached_property
    def labels(self) -> list[LabelFigures]:
        verified = {name: figures[VERIFICATION] for name, figures in self.modules.items()}
        counts = self.tables.signature_counts
        return label_figures(self.tables.scheme, counts, verified, self.with_intervals)

    @cached_property
    def outcomes(self) -> dict[str, dict[SentenceKey, Outcome]]:
        scheme = self.tables.scheme
        return {p: outcomes(scheme, p, self._shared_sets[p]) for p in PROTOCOLS}

    @cached_property
    def _shared_sets(self) -> dict[str, dict[SentenceKey, Sentence]]:
        return {p: shared_set(self.tables.scheme, self.panels[p]) for p in PROTOCOLS}

    def end_to_end(self, protocol: str, label: str = "") -> Figure:
        """In all, or among the sentences to which the model gave `label`."""
        found = [o for o in self.outcomes[protocol].values() if label in ("", o.path.label)]
        reason = "Nothing with this label is decided in every module of the tree."
        if not self.outcomes[protocol]:
            reason = self._why_none_shared(protocol)
        return share((outcome.is_correct for outcome in found), reason)

    def overall_accuracy(self, protocol: str) -> Figure:
        """Over the items of every module together."""
        panels = (panel for found in self.panels[protocol].values() for panel in found)
        return share((panel.accepted for panel in panels), "No item is decided yet.")

    @cached_property
    def same_final_label(self) -> Figure:
        """How often the two protocols' majorities lead to the same label."""
        verified, blind = self.outcomes[VERIFICATION], self.outcomes[INDEPENDENT]
        return share(
            (verified[s].human_label == blind[s].human_label != "" for s in verified if s in blind),
            "Nothing is decided in every module of the tree under both protocols.",
        )

    @cached_property
    def anchoring(self) -> dict[str, Anchoring]:
        return {
            name: anchoring(figures[VERIFICATION].panels, figures[INDEPENDENT].panels)
            for name, figures in self.modules_and_composites.items()
        }

    @cached_property
    def order(self) -> dict[str, OrderEffect]:
        return order_effects(self.tables)

    @property
    def widest_gaps(self) -> list[tuple[str, Anchoring]]:
        """The modules that have items decided under both protocols, widest gap first."""
        measured = [(name, found) for name, found in self.anchoring.items() if found.gap.n]
        return sorted(measured, key=lambda pair: -(pair[1].gap.value or 0))

    def seats(self, *protocols: str) -> tuple[int, int]:
        """How many are filled, and how many there are."""
        chosen = [by[p] for by in self.modules.values() for p in protocols or PROTOCOLS]
        return sum(figures.filled for figures in chosen), sum(figures.seats for figures in chosen)

    def is_provisional(self, *protocols: str) -> bool:
        filled, seats = self.seats(*protocols)
        return filled < seats

    def _module(self, module: Module) -> ByProtocol:
        cells = cells_of(self.tables, module) if self.estimator > 1 else None
        populations = cells.by_answer if cells else self._populations(module)
        return {
            p: ModuleFigures(
                module,
                p,
                self.panels[p][module.name],
                populations,
                self.with_intervals,
                cells=cells,
            )
            for p in PROTOCOLS
        }

    def _composite(self, composite: Composite, protocol: str) -> ModuleFigures:
        # A composite outside the tree must be decided as well; without a tree, only it need be.
        shared = self._shared_sets[protocol]
        if not set(composite.all_of) <= {module.name for module in self.tables.scheme.tree_modules}:
            shared = shared_set(self.tables.scheme, self.panels[protocol], also=composite.all_of)
        return ModuleFigures(
            module=as_module(composite),
            protocol=protocol,
            panels=composite_panels(composite, shared),
            populations={},
            with_intervals=self.with_intervals,
            why_empty=self._why_none_shared(protocol),
            is_waiting=self.is_provisional(protocol),
        )

    def _why_none_shared(self, protocol: str) -> str:
        scheme = self.tables.scheme
        if absent := [m.name for m in scheme.tree_modules if m.name not in self.tables.modules]:
            return f"It needs every module of the tree, and the study lacks {', '.join(absent)}."
        return NONE_SHARED if protocol in self.protocols else NOT_ASSIGNED

    def _populations(self, module: Module) -> dict[Category, int]:
        """Estimator 1's: as stored, if the sample was split by answer; else the run's."""
        strata = [stratum for stratum in self.tables.strata if stratum.module == module.name]
        if stored := {s.answer: s.population for s in strata if s.answer is not None}:
            return stored
        place = self.tables.scheme.module_names.index(module.name)
        marks: Counter[str] = Counter()
        for signature, count in self.tables.signature_counts.items():
            marks[signature[place]] += count
        return {value: marks[mark(module, value)] for value in module.values}
