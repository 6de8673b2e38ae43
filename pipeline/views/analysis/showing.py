"""Tables and charts as their template takes them."""

from typing import Any
from urllib.parse import urlencode

from pipeline.analysis.categories import Filters
from pipeline.analysis.resampling import Estimate
from pipeline.analysis.tables import Cell, Column, Plot, Sheet, worded
from pipeline.models import Run

MOST_ROWS_SHOWN = 120


def search_url(run: Run, filters: Filters) -> str:
    return f"{run.get_absolute_url()}sentences/?{urlencode(filters)}".rstrip("?")


def shown(run: Run, exhibit: Sheet | Plot, above: Sheet | Plot | None) -> dict[str, Any]:
    if isinstance(exhibit, Plot):
        return {"plot": exhibit}
    rows = [
        [_cell(run, column, cell) for column, cell in zip(exhibit.columns, row, strict=True)]
        for row in exhibit.rows[:MOST_ROWS_SHOWN]
    ]
    heads = [(column, _lines(column.title)) for column in exhibit.columns]
    is_drawn_above = above is not None and above.title == exhibit.title
    return {"sheet": exhibit, "heads": heads, "rows": rows, "is_drawn_above": is_drawn_above}


def _lines(title: str) -> list[str]:
    """A long label breaks after its last slash."""
    start, slash, end = title.rpartition("/")
    return [start + slash, end] if min(len(start), len(end)) > 1 else [title]


def _cell(run: Run, column: Column, cell: Cell) -> dict[str, Any]:
    text, interval = worded(column, cell)
    share = cell.value if isinstance(cell.value, Estimate) else Estimate(None)
    leads_nowhere = cell.filters is None or cell.value == 0 or share.count == 0
    return {
        "text": cell.title or text,
        "interval": interval,
        "is_key": column.kind == "text",
        "is_strong": cell.is_strong,
        "url": "" if leads_nowhere else search_url(run, cell.filters or ()),
        "counts": "" if share.count is None else f"{share.count:,} of {share.n:,}",
    }
