"""What the charts of an analysis share. Slow to import, so import them late."""

import math
import textwrap
from dataclasses import dataclass, field

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from pipeline.analysis.categories import Filters
from pipeline.analysis.charts.sizes import NOTE_WIDTH, marks_height
from pipeline.analysis.context import Context, sentences
from pipeline.analysis.resampling import Estimate
from pipeline.analysis.tables import Cell, Column, worded
from pipeline.charts import Chart, new_chart


@dataclass(frozen=True)
class Spot:
    """A part of a chart that leads to sentences."""

    axes: Axes
    bounds: tuple[float, float, float, float]
    """A corner, a width and a height, in the units of the axes."""
    title: str
    filters: Filters

    def box(self) -> tuple[float, ...]:
        to_chart = self.axes.transData + self.axes.figure.transFigure.inverted()
        box = Bbox.from_bounds(*self.bounds).transformed(to_chart)
        return float(box.xmin), float(1 - box.ymax), float(abs(box.width)), float(abs(box.height))


@dataclass
class Drawing:
    chart: Chart
    spots: list[Spot] = field(default_factory=list)

    def link(
        self, axes: Axes, bounds: tuple[float, float, float, float], title: str, to: Filters | None
    ) -> None:
        if to is not None:
            self.spots.append(Spot(axes, bounds, title, to))


def new_drawing(context: Context, height: float, *notes: str) -> Drawing:
    note = sentences(*notes, context.basis_note(context.basis), *context.marks)
    return Drawing(new_chart(height + marks_height(context), note=textwrap.fill(note, NOTE_WIDTH)))


def panels(drawing: Drawing, count: int, across: int, sharey: bool = False) -> list[Axes]:
    across = min(count, across)
    grid = drawing.chart.subplots(
        math.ceil(count / across), across, squeeze=False, sharey=sharey
    ).flat
    for place in range(count, len(grid)):
        grid[place].remove()
    return list(grid[:count])


def name_rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def short(text: str, length: int = 36) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def share_text(share: Estimate) -> str:
    value, interval = worded(Column("", "share"), Cell(share))
    counts = "" if share.count is None else f"({share.count:,} of {share.n:,})"
    return sentences(f"{value}%", interval, counts)


def percentage(tick: float, place: float) -> str:
    return f"{tick * 100:g}%"
