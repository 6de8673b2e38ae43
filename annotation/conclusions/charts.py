"""The model alone, people alone and the corrected figure, side by side. Slow to import."""

import textwrap

from annotation.conclusions.presenting import ESTIMATES, Presented
from annotation.conclusions.wording import (
    answer_name,
    focus,
    headline,
    outcome_name,
    overview,
    scale_of,
)
from pipeline.charts import COLOURS, MUTED, Chart, new_chart

MOST_ROWS = 24
INCHES_A_ROW = 0.5
STYLES = (
    ("model", "model_", COLOURS[1], "s", COLOURS[1]),
    ("people", "people_", MUTED, "o", "white"),
    ("estimate", "", COLOURS[0], "o", COLOURS[0]),
)
"""For each of `ESTIMATES`: its key, its interval's prefix, its colour, marker and filling."""


def conclusion_chart(shown: Presented) -> Chart | None:
    """A difference or a trend is shown by the groups that it comes from, if there are any."""
    found, part = shown.conclusion, headline(shown.conclusion)
    is_grouped = found.parts["shares"][0]["group"] is not None
    if part in ("differences", "trends") and is_grouped:
        part = overview(found)
    is_whole = part in ("shares", "label_groups") and not is_grouped
    rows = found.parts["shares"] + found.parts["label_groups"] if is_whole else focus(found, part)
    if all(row["estimate"] is None for row in rows):
        return None
    note = shown.marks
    if len(rows) > MOST_ROWS:
        note += f" It shows the {MOST_ROWS} of {len(rows)} with the most judged items."
        kept = sorted(range(len(rows)), key=lambda place: -rows[place]["judged"])[:MOST_ROWS]
        rows = [rows[place] for place in sorted(kept)]
    chart = new_chart(1.2 + INCHES_A_ROW * len(rows), note=textwrap.fill(note.strip(), 110))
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
    names = [
        answer_name(row["answer"] if is_whole else row.get("term", row.get("group")))
        for row in rows
    ]
    axes.set_yticks(range(len(rows)), [textwrap.fill(name, 28, max_lines=2) for name in names])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    if "term" in rows[0]:
        axes.axvline(0, color=MUTED, linewidth=0.8, zorder=1)
    label = shown.caption(part)
    if is_grouped and part == overview(found):
        label = f"{shown.title}: {outcome_name(found)}{' (%)' * (scale > 1)}, by {found.query.by}"
    axes.set_xlabel(textwrap.fill(f"{label}, with 95% intervals", 90))
    chart.legend(loc="outside upper center", ncols=3)
    return chart
