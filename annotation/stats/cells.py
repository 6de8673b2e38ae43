"""The cells into which a study's design divides the corpus, for one module."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.stats.tables import ItemRow, StudyTables
from annotation.stats.weights import Cell, Weights
from pipeline.schemes.module import Category, Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.signature import WRITTEN


@dataclass(frozen=True)
class Cells:
    module: Module
    sizes: Counter[Cell]
    first: Module | None = None
    """The scheme's first module, where its answer decided the chance of being drawn."""
    are_papers: bool = False
    are_banded: bool = False

    def of(self, item: ItemRow) -> Cell:
        answer = item.answer if self.module.is_categorical else WRITTEN
        part = item.band if self.are_banded else item.first_answer if self.first else ""
        return Cell(answer, part)

    def numbered(self, cell: Cell) -> Cell:
        """From one that gives places, as the estimates' arrays do."""
        answer, part = (int(str(place)) for place in cell)
        first = [None, *self.first.values][part] if self.first else ""
        return Cell(self.module.values[answer], part if self.are_banded else first)

    def weights(self, judged: Sequence[ItemRow]) -> Weights:
        papers = [item.paper for item in judged] if self.are_papers else ()
        return Weights(self.sizes, [self.of(item) for item in judged], papers)

    def where(self, answer: Category) -> "Cells":
        """Those in which the model gave `answer`."""
        sizes = Counter({cell: size for cell, size in self.sizes.items() if cell.answer == answer})
        return replace(self, sizes=sizes)

    def within(self, part: object) -> "Cells":
        sizes = Counter({cell: size for cell, size in self.sizes.items() if cell.part == part})
        return replace(self, sizes=sizes)

    @property
    def by_answer(self) -> dict[Category, int]:
        return {value: self.where(value).sizes.total() for value in self.module.values}

    def describe(self, cell: Cell) -> str:
        said = f"said “{_name(self.module, cell.answer)}”" if self.module.options else "answered"
        if self.first and len({other.part for other in self.sizes}) > 1:
            said += f", and “{_name(self.first, cell.part)}” to {self.first.name}"
        if self.are_banded:
            said += f", in band {int(str(cell.part)) + 1} of its confidence"
        return f"the model {said}"


def is_crossed(scheme: Scheme, design: str, module: Module) -> bool:
    """A balanced sample's later modules start from the cohort, drawn by the first one's answer."""
    first = scheme.modules[0]
    is_free = module.name != first.name and first.name not in module.when
    return design in ("balanced", "imported") and first.is_categorical and is_free


def cells_of(tables: StudyTables, module: Module) -> Cells:
    """The corpus is the run's complete sentences, those that a pilot took included."""
    if banded := tables.band_counts.get(module.name):
        sized = Counter({Cell(*cell): size for cell, size in banded.items()})
        return Cells(module, sized, are_banded=True)
    scheme = tables.scheme
    first = scheme.modules[0] if is_crossed(scheme, tables.design, module) else None
    sizes: Counter[Cell] = Counter()
    for answers, count in tables.complete_answers:
        if module.name in answers:
            sizes[Cell(answers[module.name], answers[first.name] if first else "")] += count
    if not tables.signature_counts and not first:
        # With no run, the one stratum has no answer, as its items have none.
        strata = (s for s in tables.strata if s.module == module.name)
        is_cell = module.is_categorical and not tables.has_model
        sizes.update(
            {Cell(s.answer): s.population for s in strata if is_cell or s.answer is not None}
        )
    return Cells(module, sizes, first, tables.design == "papers")


def _name(module: Module, answer: object) -> str:
    return next((option.name for option in module.options if option.value == answer), "nothing")
