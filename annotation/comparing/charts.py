"""Runs' accuracy and macro F1, side by side. Slow to import."""

import textwrap

from annotation.comparing.comparison import Comparison
from annotation.comparing.tables import MEASURES, charted
from pipeline.analysis.charts.canvas import short
from pipeline.charts import COLOURS, Chart, new_chart


def comparison_chart(comparison: Comparison, marks: str = "") -> Chart | None:
    if not (lines := charted(comparison)):
        return None
    chart = new_chart(0.9 + 0.27 * len(lines), note=textwrap.fill(marks, 110))
    is_one = len({name for name, _, _ in lines}) == 1
    names = [
        f"{short(found.module.title, 24)}: " * (not is_one)
        + short(entry.name)
        + "".join(f" ({mark})" for mark in entry.tuning[name].marks)
        for name, entry, found in lines
    ]
    for axes, (measure, title) in zip(
        chart.subplots(1, 2, sharex=True, sharey=True), MEASURES.items(), strict=True
    ):
        for row, (_, entry, found) in enumerate(lines):
            colour = COLOURS[comparison.entries.index(entry) % len(COLOURS)]
            score = getattr(found.measures, measure)
            if score.interval:
                axes.plot(score.interval, [row, row], color=colour, linewidth=1.2)
                axes.plot(score.value, row, "o", color=colour, markersize=5)
        axes.set_yticks(range(len(lines)), names)
        axes.set_ylim(len(lines) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.locator_params(axis="x", nbins=4)
        axes.grid(axis="x")
        axes.set_xlabel(f"{title} for the corpus")
    return chart
