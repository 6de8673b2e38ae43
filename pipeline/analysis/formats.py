"""A table as CSV, as LaTeX and as text for a terminal."""

from collections.abc import Sequence

from nlpgen_site.chunks import chunked
from pipeline.analysis.context import Context, sentences
from pipeline.analysis.resampling import Estimate
from pipeline.analysis.tables import Basis, Cell, Column, Sheet, worded
from pipeline.latex import Table, latex_table

MOST_FIGURES_ACROSS = 7
MOST_ROWS_DOWN = 20
"""With their intervals beneath them, these fill a page."""


def csv_table(context: Context, sheet: Sheet) -> tuple[list[str], list[list[object]]]:
    """Unrounded, with shares as fractions, each beside its interval and its counts."""
    header: list[str] = []
    rows: list[list[object]] = [[] for _ in sheet.rows]
    for place, column in enumerate(sheet.columns):
        values = [row[place].value for row in sheet.rows]
        parts = [""]
        if any(isinstance(value, Estimate) for value in values):
            is_counted = column.kind == "share" and sheet.basis is not Basis.CORRECTED
            parts += [" low", " high", *([" count", " of"] if is_counted else [])]
        header += [column.title.replace("% of", "Share of") + part for part in parts]
        for row, value in zip(rows, values, strict=True):
            if isinstance(value, Estimate):
                row += [value.value, *(value.interval or (None, None)), value.count, value.n][
                    : len(parts)
                ]
            else:
                row += [value, *[None] * (len(parts) - 1)]
        if column.note and context.audit:
            header.append(f"{column.title} R(L)")
            for row in rows:
                row.append(context.audit.reliability[column.title].value)
    if notes := _notes(context, sheet):
        return [*header, "Note"], [[*row, notes] for row in rows]
    return header, rows


def latex_tables(context: Context, sheet: Sheet) -> str:
    """A table that is too wide or too long for a page continues in another."""
    tables: list[Table] = []
    for places in _parts(sheet):
        columns = [sheet.columns[place] for place in places]
        for rows in chunked(sheet.rows, MOST_ROWS_DOWN):
            lines = [line for row in rows for line in _lines(columns, [row[p] for p in places])]
            caption = sentences(
                f"{sheet.title.rstrip('?')}.", sheet.caption, _notes(context, sheet)
            )
            notes = [column.note for column in columns]
            table = Table(
                name=f"{sheet.name}-{len(tables) + 1}" if tables else sheet.name,
                caption=f"{sheet.title.rstrip('?')}, continued." if tables else caption,
                header=[column.title for column in columns],
                rows=lines,
                total=notes if any(notes) else (),
                text_columns=_text_columns(sheet),
                shrinks=True,
            )
            tables.append(table)
    return "\n".join(map(latex_table, tables))


def text_table(sheet: Sheet, note: str = "") -> str:
    blocks = [sheet.title, sentences(sheet.caption, note)]
    for places in _parts(sheet):
        columns = [sheet.columns[place] for place in places]
        notes = [column.note for column in columns]
        lines = [[column.title for column in columns], *([notes] if any(notes) else [])]
        lines += [
            [" ".join(worded(sheet.columns[p], row[p])).strip() for p in places]
            for row in sheet.rows
        ]
        widths = [max(map(len, texts)) for texts in zip(*lines, strict=True)]
        blocks.append("")
        for line in lines:
            padded = zip(columns, line, widths, strict=True)
            blocks.append(
                "  ".join(t.ljust(w) if c.kind == "text" else t.rjust(w) for c, t, w in padded)
            )
    return "\n".join(blocks)


def _parts(sheet: Sheet) -> list[list[int]]:
    """The columns of each part of a wide table. All parts have those of text."""
    keys = _text_columns(sheet)
    figures = range(keys, len(sheet.columns))
    across = len(figures) if len(figures) <= MOST_FIGURES_ACROSS + 1 else MOST_FIGURES_ACROSS
    return [[*range(keys), *part] for part in chunked(figures, across)]


def _text_columns(sheet: Sheet) -> int:
    return sum(column.kind == "text" for column in sheet.columns)


def _lines(columns: Sequence[Column], cells: Sequence[Cell]) -> list[Sequence[str]]:
    values, intervals = zip(*map(worded, columns, cells), strict=True)
    return [values, intervals] if any(intervals) else [values]


def _notes(context: Context, sheet: Sheet) -> str:
    shown = " ".join([sheet.caption, *(column.title + column.note for column in sheet.columns)])
    audit = context.audit_note if "R(L)" in shown or "blind" in shown.lower() else ""
    return sentences(context.basis_note(sheet.basis), *context.marks, audit)
