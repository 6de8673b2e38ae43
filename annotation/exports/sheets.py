"""A table of the audited set, and the marks that its rows carry."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from annotation.models import Study
from pipeline.models import Run
from pipeline.schemes.columns import BASELINE, LABELLED_BY, partly_by_rules

Row = Sequence[object]


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Mapping[str, type]
    """Each holds `str`, `int`, `float` or `bool`, or None where it is empty."""
    size: int
    rows: Callable[[], Iterable[Row]]
    """Streams the same rows each time that it is called."""

    def cells(self) -> Iterator[dict[str, str]]:
        """The rows as they will be read back."""
        for row in self.rows():
            texts = ("" if cell is None else str(cell) for cell in row)
            yield dict(zip(self.columns, texts, strict=True))


class Marks:
    """The last columns of a row: its paper's licence, and any warning that must go with it."""

    def __init__(self, study: Study, run: Run | None = None) -> None:
        """For the labels of `run`, or else of the study's own."""
        run = run or study.run
        self._licences = dict(study.corpus.papers.values_list("name", "licence"))
        self._is_simulated = study.is_simulated
        self._by_rules: list[str] = []
        self._is_baseline = bool(run and run.is_baseline)
        if run and self._is_baseline:
            self._by_rules = run.scheme.module_names
        elif run:
            self._by_rules = run.settings.get("rule_modules", [])
        self.columns: dict[str, type] = {"licence": str}
        if self._by_rules:
            self.columns[LABELLED_BY] = str
        if self._is_simulated:
            self.columns["simulated"] = bool

    def of(self, paper: str, module: str = "") -> list[object]:
        """Without a module, for a row that holds the answers to all of them."""
        cells: list[object] = [self._licences.get(paper) or None]
        if self._is_baseline or module in self._by_rules:
            cells.append(BASELINE)
        elif self._by_rules:
            cells.append("model" if module else partly_by_rules(self._by_rules))
        return [*cells, True] if self._is_simulated else cells
