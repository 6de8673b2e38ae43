"""A chart as a file, with the places on it that lead to sentences."""

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django.core.cache import cache
from django.utils.module_loading import import_string

from pipeline.analysis.cache import SECONDS_KEPT, cache_key
from pipeline.analysis.categories import Filters
from pipeline.analysis.context import Context
from pipeline.analysis.tables import Basis, Plot

if TYPE_CHECKING:
    from pipeline.analysis.charts.canvas import Drawing


@dataclass(frozen=True)
class Area:
    box: tuple[float, ...]
    """Left, top, width and height, each as a share of the chart's."""
    title: str
    filters: Filters


@dataclass(frozen=True)
class Picture:
    svg: bytes
    areas: list[Area]


def picture(context: Context, plot: Plot) -> Picture:
    venue = hashlib.blake2b(context.venue.encode(), digest_size=8).hexdigest()
    corrections = plot.data if plot.basis is Basis.CORRECTED else None
    key, version = (
        cache_key(context.run, f"{plot.name}:{venue}"),
        (context.kept.made_at, context.marks, context.basis_note(plot.basis), corrections),
    )
    kept_for, kept = cache.get(key, (None, None))
    if kept_for != version:
        kept = _picture(context, plot)
        cache.set(key, (version, kept), SECONDS_KEPT)
    return kept


def chart_file(context: Context, plot: Plot, format: str) -> bytes:
    if format == "svg":
        return picture(context, plot).svg
    from pipeline.charts import rendered

    return rendered(_draw(context, plot).chart, format)


def _picture(context: Context, plot: Plot) -> Picture:
    from pipeline.charts import rendered

    drawing = _draw(context, plot)
    svg = rendered(drawing.chart, "svg")  # Only now does each mark have its place.
    return Picture(svg, [Area(spot.box(), spot.title, spot.filters) for spot in drawing.spots])


def _draw(context: Context, plot: Plot) -> "Drawing":
    draw = import_string(f"pipeline.analysis.charts.{plot.drawn_by}")
    drawing = draw(replace(context, basis=plot.basis), plot.data)
    return replace(drawing, spots=[]) if plot.basis is Basis.CORRECTED else drawing
