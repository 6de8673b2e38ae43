"""A study's charts. Slow to import, so import it late."""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from annotation.reports.chart_rows import height_for, rows_of
from annotation.reports.wording import marks
from annotation.stats.figure import Figure
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, VERIFICATION
from nlpgen_site.templatetags.formats import figure as number
from pipeline.analysis.charts.canvas import short
from pipeline.charts import COLOURS, LINE, MUTED, Chart, new_chart, rendered

STYLES = {VERIFICATION: (COLOURS[0], COLOURS[0]), INDEPENDENT: (COLOURS[1], "white")}
"""Each protocol's colour, and what its dots are filled with."""


def study_charts(figures: StudyFigures, format: str = "pdf") -> dict[str, bytes]:
    """By name, those charts for which the study has figures."""
    charts = {name: draw(figures) for name, draw in CHARTS.items()}
    return {name: rendered(chart, format) for name, chart in charts.items() if chart}


def accuracy_chart(figures: StudyFigures) -> Chart | None:
    return _by_protocol(
        figures, "accuracy", "Share of items where the majority sides with the model"
    )


def agreement_chart(figures: StudyFigures) -> Chart | None:
    return _by_protocol(figures, "alpha", "Krippendorff’s α")


def reliability_chart(figures: StudyFigures) -> Chart | None:
    if not (names := rows_of(figures, "reliability")):
        return None
    chart, axes = _rows(figures, names, "R(L), with its 95% interval")
    _dots(axes, [label.reliability for label in figures.labels], VERIFICATION)
    axes.set_xlim(-0.02, 1.02)
    return chart


def anchoring_chart(figures: StudyFigures) -> Chart | None:
    """Both protocols on the same items, widest gap first."""
    if not (measured := figures.widest_gaps):
        return None
    label = "Share of the same items where the majority sides with the model"
    chart, axes = _rows(figures, _titles(figures, rows_of(figures, "anchoring")), label)
    for row, (_, found) in enumerate(measured):
        ends = [found.independent.value or 0, found.verification.value or 0]
        axes.plot(ends, [row, row], color=LINE, linewidth=5, solid_capstyle="butt", zorder=1.5)
    for protocol, legend in ((VERIFICATION, "Shown the answer"), (INDEPENDENT, "Blind")):
        values = [Figure(getattr(found, protocol).value) for _, found in measured]
        _dots(axes, values, protocol, legend=f"{legend} ({protocol})")
    axes.set_xlim(right=1.01)
    gaps = axes.secondary_yaxis("right")
    gaps.set_ticks(range(len(measured)), [_points(found.gap) for _, found in measured])
    gaps.tick_params(length=0)
    gaps.spines["right"].set_visible(False)
    axes.text(1.012, 1.01, "Gap in points [95%]", transform=axes.transAxes, color=MUTED)
    chart.legend(loc="outside upper center", ncols=2)
    return chart


CHARTS: Mapping[str, Callable[[StudyFigures], Chart | None]] = {
    "accuracy": accuracy_chart,
    "agreement": agreement_chart,
    "anchoring": anchoring_chart,
    "reliability": reliability_chart,
}


def _by_protocol(figures: StudyFigures, measure: str, label: str) -> Chart | None:
    found = {
        name: [getattr(figures.modules_and_composites[name][p], measure) for p in figures.protocols]
        for name in rows_of(figures, "agreement" if measure == "alpha" else measure)
    }
    if not found:
        return None
    chart, axes = _rows(figures, _titles(figures, found), f"{label}, with its 95% interval")
    for place, protocol in enumerate(figures.protocols):
        shift = 0.3 * (place - (len(figures.protocols) - 1) / 2)
        _dots(axes, [row[place] for row in found.values()], protocol, shift, protocol.capitalize())
    axes.set_xlim(min(-0.02, axes.get_xlim()[0]), 1.02)
    chart.legend(loc="outside upper center", ncols=2)
    return chart


def _titles(figures: StudyFigures, names: Iterable[str]) -> list[str]:
    return [short(figures.tables.scheme.title_of(name)) for name in names]


def _rows(figures: StudyFigures, names: Sequence[str], label: str) -> tuple[Chart, Axes]:
    chart = new_chart(height_for(len(names)) / 100, note=textwrap.fill(marks(figures), 110))
    axes = chart.subplots()
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    axes.set_xlabel(label)
    return chart, axes


def _dots(
    axes: Axes, figures: Sequence[Figure], protocol: str, shift: float = 0, legend: str = ""
) -> None:
    colour, filling = STYLES[protocol]
    rows = [
        (row + shift, f.value, f.interval) for row, f in enumerate(figures) if f.value is not None
    ]
    for row, _, interval in rows:
        if interval:
            axes.plot(interval, [row, row], color=colour, linewidth=1.1)
    values, places = [value for _, value, _ in rows], [row for row, _, _ in rows]
    style: dict[str, Any] = {"markersize": 5, "markeredgewidth": 1.3, "clip_on": False}
    axes.plot(values, places, "o", color=colour, markerfacecolor=filling, label=legend, **style)


def _points(gap: Figure) -> str:
    value, low, high = (number(100 * x, 1) for x in (gap.value or 0, *(gap.interval or ())))
    return f"{value}  [{low}, {high}]"
