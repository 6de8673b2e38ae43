"""The model alone, people alone and the corrected figure, side by side. Slow to import."""

import textwrap

from annotation.conclusions.presenting import ESTIMATES, MOST_CHARTED, Presented, with_intervals
from annotation.conclusions.wording import (
    answer_name,
    focus,
    outcome_name,
    overview,
    scale_of,
)
from pipeline.charts import COLOURS, MUTED, Chart, new_chart

STYLES = (
    ("model", "model_", COLOURS[1], "s", COLOURS[1]),
    ("people", "people_", MUTED, "o", "white"),
    ("estimate", "", COLOURS[0], "o", COLOURS[0]),
)
"""For each of `ESTIMATES`: its key, its interval's prefix, its colour, marker and filling."""


def conclusion_chart(shown: Presented) -> Chart | None:
    found, part, note = shown.conclusion, shown.chart_part, shown.marks
    if not (rows := shown.chart_rows):
        return None
    if len(focus(found, part)) > MOST_CHARTED:
        note += f" It shows the {MOST_CHARTED} with the most judged items."
    chart = new_chart(shown.chart_height / 100, note=textwrap.fill(note.strip(), 110))
    axes, scale = chart.subplots(), scale_of(found, part)
    for shift, legend, (key, prefix, colour, marker, filling) in zip(
        (-0.22, 0, 0.22), ESTIMATES, STYLES, strict=True
    ):
        known = [(place + shift, row) for place, row in enumerate(rows) if row[key] is not None]
        for height, row in known:
            if row.get(f"{prefix}low") is not None:
                ends = [scale * row[f"{prefix}{end}"] for end in ("low", "high")]
                axes.plot(ends, [height] * 2, color=colour, linewidth=2 if key == "estimate" else 1)
        values, heights = [scale * row[key] for _, row in known], [height for height, _ in known]
        axes.plot(values, heights, marker, color=colour, mfc=filling, markersize=5, label=legend)
    named = next((key for key in ("term", "group", "answer") if rows[0].get(key) is not None), "")
    names = [answer_name(row.get(named, "Mean")) for row in rows]
    axes.set_yticks(range(len(rows)), [textwrap.fill(name, 28, max_lines=2) for name in names])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    if "term" in rows[0]:
        axes.axvline(0, color=MUTED, linewidth=0.8, zorder=1)
    label = shown.caption(part)
    if shown.is_grouped and part == overview(found):
        label = f"{shown.title}: {outcome_name(found)}{' (%)' * (scale > 1)}, by {found.query.by}"
    axes.set_xlabel(textwrap.fill(label + with_intervals(rows), 90))
    chart.legend(loc="outside upper center", ncols=3)
    return chart
