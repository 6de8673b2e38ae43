"""Figures as text, for tables, charts and the terminal."""

from typing import TYPE_CHECKING

from annotation.stats.figure import Figure
from nlpgen_site.templatetags.formats import figure as number

if TYPE_CHECKING:
    from annotation.stats.study import StudyFigures


def marks(figures: "StudyFigures") -> str:
    """What anyone who is shown these figures must be told."""
    filled, seats = figures.seats()
    notes = (
        (figures.tables.is_simulated, "Simulated judgements: no person made them."),
        (figures.tables.is_baseline, "The labels are the rule baseline’s."),
        (filled < seats, f"Provisional: {filled:,} of {seats:,} seats are filled."),
    )
    return " ".join(note for applies, note in notes if applies)


def bounds(figure: Figure, places: int = 2) -> str:
    if not figure.interval:
        return ""
    low, high = figure.interval
    return f"[{number(low, places)}, {number(high, places)}]"


def with_bounds(figure: Figure) -> str:
    return f"{number(figure.value)} {bounds(figure)}".strip()


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p)
