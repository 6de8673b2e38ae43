"""Tables and lists, laid out for a terminal."""

import textwrap
from collections.abc import Sequence

from pipeline.latex import Table, without_empty_columns

WIDTH = 100


def columns(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """An aligned table, or nothing if it has no rows. Empty columns are left out."""
    if not rows:
        return ""
    table = without_empty_columns(Table("", title, header, rows))
    if len(table.header) == 1 < len(header):
        return ""
    header, rows = table.header, table.rows
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in (header, ["-" * width for width in widths], *rows)
    ]
    return "\n".join([title, *lines])


def bullets(notes: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(f"- {note}", WIDTH, subsequent_indent="  ") for note in notes)
