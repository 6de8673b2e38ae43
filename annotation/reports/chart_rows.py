"""What each of a study's charts has a row for, so that a page can hold its place."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from annotation.stats.study import StudyFigures


def rows_of(figures: "StudyFigures", chart: str) -> list[str]:
    """Modules or labels, by name. With none, there is no chart."""
    return _ROWS[chart](figures)


def height_for(rows: int) -> int:
    """In hundredths of an inch."""
    return 110 + 27 * rows


def _measured(figures: "StudyFigures", measure: str) -> list[str]:
    return [
        name
        for name, by_protocol in figures.modules_and_composites.items()
        if any(getattr(by_protocol[p], measure).value is not None for p in figures.protocols)
    ]


def _labels(figures: "StudyFigures") -> list[str]:
    is_known = any(label.reliability.value is not None for label in figures.labels)
    return [label.name for label in figures.labels if is_known]


_ROWS: Mapping[str, Callable[["StudyFigures"], list[str]]] = {
    "accuracy": lambda figures: _measured(figures, "accuracy"),
    "agreement": lambda figures: _measured(figures, "alpha"),
    "anchoring": lambda figures: [name for name, _ in figures.widest_gaps],
    "reliability": _labels,
}
