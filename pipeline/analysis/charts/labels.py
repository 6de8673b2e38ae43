"""Charts of label shares."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from pipeline.analysis.charts import sizes
from pipeline.analysis.charts.canvas import (
    Drawing,
    new_drawing,
    panels,
    percentage,
    share_text,
    short,
)
from pipeline.analysis.charts.sizes import MOST_BARS, MOST_PANELS
from pipeline.analysis.context import Context, filters_for, key_text
from pipeline.analysis.findings import Slice
from pipeline.charts import COLOURS, INK, MUTED

_HATCHES = ("", "////", "", "....", "", "\\\\\\\\", "", "xxxx")


def section_bars(context: Context, slices: Sequence[Slice]) -> Drawing:
    names = [
        ", ".join(short(key_text(k, s.keys[k]), 24) for k in ("section", "venue") if k in s.keys)
        for s in slices
    ]
    drawing = new_drawing(context, sizes.section_bars(context, slices))
    gaps = np.array(sizes.section_gaps(slices))
    return _bars(context, drawing, slices, [name or "All" for name in names], gaps)


def track_bars(context: Context, slices: Sequence[Slice]) -> Drawing:
    least = sorted(slices, key=lambda found: -found.papers)[MOST_BARS:]
    drawn = [found for found in slices if found not in least]
    inferred = [f", {s.inferred:,} inferred" if s.inferred else "" for s in drawn]
    names = [
        f"{short(s.keys['track'], 30)} ({s.papers:,}{i})"
        for s, i in zip(drawn, inferred, strict=True)
    ]
    notes = [f"The {MOST_BARS} largest tracks." if least else "", "Papers are in brackets."]
    drawing = new_drawing(context, sizes.track_bars(context, slices), *notes)
    return _bars(context, drawing, drawn, names, np.zeros(len(drawn)))


def trend(context: Context, slices: Sequence[Slice]) -> Drawing:
    categories = context.findings.categories.all[:MOST_PANELS]
    some = len(categories) < len(context.findings.categories.all)
    notes = ["Bars are 95% intervals.", f"The first {MOST_PANELS} labels." if some else ""]
    drawing = new_drawing(context, sizes.trend(context, slices), *notes)
    years = [int(found.keys["year"]) for found in slices]
    margin = max(0.5, (years[-1] - years[0]) * 0.06)
    for axes, category in zip(panels(drawing, len(categories), 4), categories, strict=True):
        shares = [found.shares[category.name] for found in slices]
        lows, highs = zip(*(s.interval or (s.value or 0,) * 2 for s in shares), strict=True)
        top = max(max(highs) * 1.12, 0.01)
        axes.vlines(years, lows, highs, color=COLOURS[0], linewidth=0.9)
        axes.plot(years, [share.value or 0 for share in shares], "o-", markersize=3, linewidth=1.1)
        axes.set(xlim=(years[0] - margin, years[-1] + margin), ylim=(0, top))
        axes.set_title(short(category.name, 22), fontsize=7.5, loc="right")
        axes.xaxis.set_major_locator(MaxNLocator(3, integer=True))
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(percentage)
        axes.tick_params(labelsize=7.5)
        axes.grid(axis="y")
        for year, found, share in zip(years, slices, shares, strict=True):
            title = f"{year}, {category.name}: {share_text(share)}"
            if share.count:
                to = filters_for(found.keys, category.filters)
                drawing.link(axes, (year - 0.5, 0, 1, top), title, to)
    drawing.chart.supylabel(f"Share of labelled {context.nouns.sentence}s", fontsize=8.5)
    return drawing


def _bars(
    context: Context, drawing: Drawing, slices: Sequence[Slice], names: list[str], gaps: np.ndarray
) -> Drawing:
    labels = context.findings.categories.labels
    rows = np.arange(len(slices)) + gaps
    axes, starts, legend = drawing.chart.subplots(), np.zeros(len(slices)), []
    for place, label in enumerate(labels):
        style, ink = _style(place, len(labels))
        legend.append(Patch(**style))
        for number, (row, name, found) in enumerate(zip(rows, names, slices, strict=True)):
            share, start = found.shares[label.name], starts[number]
            if not share.value:
                continue
            bounds = (start, row - 0.42, share.value, 0.84)
            axes.add_artist(Rectangle(bounds[:2], *bounds[2:], **style)).set_in_layout(False)
            title = f"{name}, {label.name}: {share_text(share)}"
            drawing.link(axes, bounds, title, filters_for(found.keys, label.filters))
            if share.value >= 0.045:
                axes.text(
                    start + share.value / 2,
                    row,
                    f"{share.value * 100:.0f}",
                    bbox={"facecolor": style["facecolor"], "linewidth": 0, "pad": 0.8},
                    ha="center",
                    va="center_baseline",
                    fontsize=7,
                    color=ink,
                    in_layout=False,
                )
            starts[number] += share.value
    axes.set_yticks(rows, names)
    axes.set(xlim=(0, 1), ylim=(rows[-1] + 0.6, -0.6))
    axes.set_xlabel(f"Share of labelled {context.nouns.sentence}s")
    axes.xaxis.set_major_formatter(percentage)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    titles = [short(label.name, 30) for label in labels]
    across = len(labels) if sum(len(title) + 8 for title in titles) < 100 else 3
    # A legend fills its columns first, but should read across, as the bars do.
    order = sorted(range(len(labels)), key=lambda place: place % across)
    drawing.chart.legend(
        [legend[place] for place in order],
        [titles[place] for place in order],
        loc="outside upper center",
        ncols=across,
        fontsize=8,
        columnspacing=1.2,
        handleheight=1.1,
    )
    return drawing


def _style(place: int, count: int) -> tuple[dict, str]:
    """From light to dark, every other one hatched, so that no label relies on its hue."""
    darkness = 0.14 + 0.84 * place / max(count - 1, 1)
    ink = INK if darkness < 0.58 else "white"
    style = {
        "facecolor": colormaps["YlGnBu"](darkness),
        "edgecolor": "white",
        "linewidth": 0.5,
        "hatch": _HATCHES[place % len(_HATCHES)],
        "hatch_linewidth": 0.4,
        "hatchcolor": MUTED if darkness < 0.45 else "white",
    }
    return style, ink
