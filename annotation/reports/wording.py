"""Figures as text, for tables, charts and the terminal."""

import math
from typing import TYPE_CHECKING

from annotation.stats.figure import Figure
from nlpgen_site.templatetags.formats import figure as number

if TYPE_CHECKING:
    from annotation.stats.study import StudyFigures


def marks(figures: "StudyFigures") -> str:
    """What anyone who is shown these figures must be told."""
    filled, seats = figures.seats()
    by_rules = ", ".join(figures.tables.rule_modules)
    tuned = " and ".join(figures.tables.tuning_marks)
    notes = (
        (figures.tables.is_simulated, "Simulated judgements: no person made them."),
        (figures.tables.is_baseline, "The labels are the rule baseline’s."),
        (by_rules, f"The rule baseline answered {by_rules}."),
        (tuned, f"The study’s run is {tuned} on {', '.join(sorted(figures.tables.tuning))}."),
        (filled < seats, f"Provisional: {filled:,} of {seats:,} seats are filled."),
    )
    return " ".join(note for applies, note in notes if applies)


def bounds(figure: Figure, places: int = 2) -> str:
    if not figure.interval:
        return ""
    low, high = figure.interval
    if high - low < 1e-12:
        return ""  # It is exact, and rounding would give it a width.
    # Rounded to the nearest, an end could leave the estimate outside: 0.991 [0.79, 0.99].
    shown, scale = round(figure.value or 0, 3), 10**places
    if round(low, places) > shown:
        low = math.floor(low * scale) / scale
    if round(high, places) < shown:
        high = math.ceil(high * scale) / scale
    return f"[{number(low, places)}, {number(high, places)}]"


def with_bounds(figure: Figure) -> str:
    return f"{number(figure.value)} {bounds(figure)}".strip()


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p)
