"""How high each chart is, in inches, so that a page can hold its place without drawing it."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from pipeline.analysis.context import Context, sentences
from pipeline.analysis.tables import Plot

INCHES_A_ROW = 0.2
INCHES_A_LINE = 0.15
MOST_PANELS = 12
MOST_BARS = 40
NOTE_WIDTH = 110


def height_of(context: Context, plot: Plot) -> float:
    own = _HEIGHTS[plot.drawn_by](context, plot.data)
    return own + marks_height(replace(context, basis=plot.basis))


def marks_height(context: Context) -> float:
    marks = sentences(context.basis_note(context.basis), *context.marks)
    return INCHES_A_LINE * len(textwrap.wrap(marks, NOTE_WIDTH))


def section_gaps(slices: Sequence[Any]) -> list[float]:
    """A gap sets one section's venues, or the total, apart."""
    kinds = [s.keys.get("section") if "venue" in s.keys else bool(s.keys) for s in slices]
    return list(accumulate((0.45 * (a != b) for a, b in pairwise(kinds)), initial=0.0))


def section_bars(context: Context, slices: Sequence[Any]) -> float:
    return _bars(context, len(slices) + section_gaps(slices)[-1])


def track_bars(context: Context, slices: Sequence[Any]) -> float:
    return _bars(context, min(len(slices), MOST_BARS)) + INCHES_A_LINE


def trend(context: Context, slices: object) -> float:
    panels = min(len(context.findings.categories.all), MOST_PANELS)
    return 0.2 + 1.45 * math.ceil(panels / 4) + INCHES_A_LINE


def rhos(context: Context, venues: Mapping[str, Any]) -> float:
    return _panel(context) * math.ceil(min(len(venues), MOST_PANELS) / 3) + INCHES_A_LINE


def citation_counts(context: Context, venues: Mapping[str, Any]) -> float:
    return 1.7 * math.ceil(min(len(venues), MOST_PANELS) / 2)


def attribute(context: Context, module: object) -> float:
    return _panel(context) + INCHES_A_LINE


def _panel(context: Context) -> float:
    return 0.75 + INCHES_A_ROW * len(context.findings.categories.all)


def _bars(context: Context, rows: float) -> float:
    legend = 0.18 * math.ceil(len(context.findings.categories.labels) / 3)
    return 0.65 + legend + INCHES_A_ROW * rows


_HEIGHTS: dict[str, Any] = {
    "labels.section_bars": section_bars,
    "labels.track_bars": track_bars,
    "labels.trend": trend,
    "associations.rhos": rhos,
    "associations.citation_counts": citation_counts,
    "associations.attribute": attribute,
}
