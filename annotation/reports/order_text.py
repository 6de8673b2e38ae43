"""How much the order of two compared fields mattered, in words."""

from collections.abc import Iterator

from annotation.reports.terminal import columns
from annotation.reports.wording import bounds, p_value, with_bounds
from annotation.stats.order import OrderEffect
from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import figure


def order_table(effects: dict[str, OrderEffect]) -> str:
    rows = [
        [
            name,
            f"{found.first_chosen.n:,}",
            with_bounds(found.first_chosen),
            p_value(found.p_value),
            f"{found.neither:,}",
            f"{found.unrecorded:,}",
        ]
        for name, found in effects.items()
    ]
    title = "Order: how often a blind answer chose the one shown first. No effect gives 0.5"
    header = ["Module", "Answers", "Chose the first", "p", "Chose neither", "Order unknown"]
    return columns(title, header, rows)


def order_sentences(effects: dict[str, OrderEffect]) -> Iterator[str]:
    """For the methods paragraph."""
    for name, found in effects.items():
        chosen = found.first_chosen
        if recorded := chosen.n + found.neither:
            yield (
                f"For {name}, the two texts stood in a random order for each seat in "
                f"{counted(recorded, 'independent judgement')}."
            )
        if chosen.n:
            p = p_value(found.p_value)
            yield (
                f"Of the {chosen.n:,} that preferred one, a share of {figure(chosen.value)} "
                f"{bounds(chosen)} chose the one shown first (exact binomial test against a "
                f"half, p {p if p.startswith('<') else f'= {p}'})."
            )
        if found.unrecorded:
            unknown = counted(found.unrecorded, "imported judgement")
            yield f"For {name}, the order of the two texts is not recorded for {unknown}."
