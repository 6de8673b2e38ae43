"""The tables and charts of a page, in a form from which each format is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from nlpgen_site.templatetags.formats import UNDEFINED, figure
from pipeline.analysis.categories import Filters
from pipeline.analysis.resampling import Estimate

Kind = Literal["text", "count", "share", "ratio", "p", "number"]


class Basis(StrEnum):
    """What an exhibit's figures rest on."""

    MODEL = "model"
    CORRECTED = "corrected"
    METADATA = "metadata"


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    kind: Kind
    note: str = ""
    """How far it can be trusted."""


@dataclass(frozen=True, slots=True)
class Cell:
    value: str | float | Estimate | None
    filters: Filters | None = None
    """Those that list its sentences."""
    is_strong: bool = False
    title: str = ""
    """What a page shows in place of a name. Files keep the name."""


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    """Those of text come first."""
    rows: Sequence[Sequence[Cell]]
    basis: Basis = Basis.MODEL


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    drawn_by: str
    """A function in `pipeline.analysis.charts`, which is too slow to import for every page."""
    data: object
    basis: Basis = Basis.MODEL


@dataclass(frozen=True)
class Gap:
    """What cannot be shown, and why."""

    title: str
    explanation: str
    needs_metadata: bool = True


@dataclass
class Page:
    exhibits: list[Sheet | Plot] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    venues: list[str] = field(default_factory=list)
    """Those that the page can be narrowed to."""

    @property
    def sheets(self) -> list[Sheet]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Sheet)]

    @property
    def plots(self) -> list[Plot]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Plot)]


def worded(column: Column, cell: Cell) -> tuple[str, str]:
    """Its value and its interval. Shares are in per cent."""
    if not isinstance(cell.value, Estimate):
        return _number(column.kind, cell.value), ""
    bounds = ", ".join(_number(column.kind, bound) for bound in cell.value.interval or ())
    return _number(column.kind, cell.value.value), f"[{bounds}]" if bounds else ""


def _number(kind: Kind, value: str | float | None) -> str:
    if value is None:
        return UNDEFINED
    if isinstance(value, str):
        return value
    match kind:
        case "share":
            return f"{value * 100:.1f}"
        case "ratio":
            return figure(value, 2)
        case "p":
            return "< 0.001" if value < 0.001 else figure(value)
    return f"{value:,.2f}".rstrip("0").rstrip(".")
