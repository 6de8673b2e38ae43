"""Charts of labels against citations and attributes."""

import math
from collections.abc import Mapping

import numpy as np

from pipeline.analysis.categories import answer_filters
from pipeline.analysis.charts import sizes
from pipeline.analysis.charts.canvas import (
    Drawing,
    name_rows,
    new_drawing,
    panels,
    percentage,
    share_text,
    short,
)
from pipeline.analysis.charts.sizes import MOST_PANELS
from pipeline.analysis.context import Context, filters_for, key_text
from pipeline.analysis.findings import Correlated
from pipeline.charts import COLOURS, INK, MUTED
from pipeline.schemes.module import Module

_PALE = "#b4c4ee"


def rhos(context: Context, venues: Mapping[str, Correlated]) -> Drawing:
    categories = context.findings.categories.all
    venues, some = _largest(venues)
    key = "Bars are 95% intervals. A filled mark has a corrected p under 0.05."
    drawing = new_drawing(context, sizes.rhos(context, venues), key, some)
    found = [c.rho for venue in venues.values() for c in venue.correlations.values()]
    reach = 1.1 * max(0.1, *(abs(x) for rho in found for x in rho.interval or [rho.value or 0]))
    grid = panels(drawing, len(venues), 2 if len(venues) == 4 else 3, sharey=True)
    for axes, (venue, among) in zip(grid, venues.items(), strict=True):
        axes.axvline(0, color=MUTED, linewidth=0.6)
        for row, category in enumerate(categories):
            c = among.correlations[category.name]
            if c.rho.value is None:
                axes.text(0, row, " undefined", va="center", color=MUTED, fontsize=7)
                continue
            if c.rho.interval:
                axes.plot(c.rho.interval, [row, row], color=COLOURS[0], linewidth=1)
            fill = COLOURS[0] if c.is_significant else "white"
            axes.plot(c.rho.value, row, "o", color=COLOURS[0], markerfacecolor=fill, markersize=4.5)
            keys = {"venue": venue} if context.findings.venues else {}
            title = f"{category.name}: ρ = {c.rho.value:.2f}, corrected p = {c.p_holm:.3f}"
            to = filters_for(keys, category.filters)
            drawing.link(axes, (-reach, row - 0.5, 2 * reach, 1), title, to)
        name_rows(axes, [category.name for category in categories])
        axes.set(xlim=(-reach, reach), xlabel="Spearman’s ρ")
        axes.set_title(_title(context, venue, among), fontsize=8.5)
        axes.grid(axis="x")
    return drawing


def citation_counts(context: Context, venues: Mapping[str, Correlated]) -> Drawing:
    """Each bar spans twice the last one's counts. A smoothed curve would hide the zeros."""
    venues, some = _largest(venues)
    bins = max(4, 1 + max(among.facts[-1] for among in venues.values()).bit_length())
    names = ["0", "1", *(f"{2 ** (b - 1):,}–{2**b - 1:,}" for b in range(2, bins))]
    step = math.ceil(bins * min(len(venues), 2) * len(names[-1]) / 100)  # So that they fit.
    drawing = new_drawing(context, sizes.citation_counts(context, venues), some)
    grid = panels(drawing, len(venues), 2, sharey=True)
    for axes, (venue, among) in zip(grid, venues.items(), strict=True):
        papers = np.bincount([count.bit_length() for count in among.facts], minlength=bins)
        axes.bar(range(bins), papers / papers.sum(), 0.88, color=COLOURS[0])
        axes.set_xticks(range(0, bins, step), names[::step], fontsize=7.5)
        axes.set_title(_title(context, venue, among), fontsize=8.5)
        axes.set(xlabel="Citations", ylabel="Share of papers")
        axes.yaxis.set_major_formatter(percentage)
        axes.grid(axis="y")
    return drawing


def attribute(context: Context, module: Module) -> Drawing:
    categories = context.findings.categories.all
    found = context.findings.attributes[module.name][None]
    key = "Lines are 95% intervals." + " Pale bars are groups." * any(
        c.is_group for c in categories
    )
    drawing = new_drawing(context, sizes.attribute(context, module), key)
    what = short(module.title.lower(), 24)
    sides = {
        "prevalence": f"Share of the label with {what}",
        "composition": f"Share of all with {what}",
    }
    for axes, (side, title) in zip(panels(drawing, 2, 2, sharey=True), sides.items(), strict=True):
        shares = [getattr(found[category.name], side) for category in categories]
        ends = [share.interval[1] if share.interval else share.value or 0 for share in shares]
        for row, (category, share, end) in enumerate(zip(categories, shares, ends, strict=True)):
            if share.value is None:
                continue
            axes.barh(row, share.value, 0.72, color=_PALE if category.is_group else "#6f8fe0")
            if share.interval:
                axes.plot(share.interval, [row, row], color=INK, linewidth=0.9)
            axes.text(end, row, f" {share.value * 100:.1f}", va="center_baseline", fontsize=7)
            if share.count:
                to = (*category.filters, *answer_filters({module.name: True}))
                bounds = (0, row - 0.42, max(end, 0.1 * max(ends)), 0.84)
                drawing.link(axes, bounds, f"{category.name}: {share_text(share)}", to)
        name_rows(axes, [category.name for category in categories])
        axes.set_xlim(0, 1.18 * max(*ends, 0.05))
        axes.set_xticks([tick for tick in axes.get_xticks()[:-1] if tick <= 1])
        axes.set_xlabel(title, fontsize=8)
        axes.xaxis.set_major_formatter(percentage)
        axes.grid(axis="x")
    return drawing


def _largest(venues: Mapping[str, Correlated]) -> tuple[Mapping[str, Correlated], str]:
    if len(venues) <= MOST_PANELS:
        return venues, ""
    kept = sorted(venues, key=lambda venue: -len(venues[venue].facts))[:MOST_PANELS]
    return {
        v: found for v, found in venues.items() if v in kept
    }, f"The {len(kept)} largest venues."


def _title(context: Context, venue: str, among: Correlated) -> str:
    name = short(key_text("venue", venue), 20) if context.findings.venues else "All papers"
    return f"{name} (n = {len(among.facts):,})"
