"""Tables as LaTeX that pdfLaTeX compiles with booktabs, whatever text is in them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice

from pylatexenc.latexencode import unicode_to_latex

# pylatexenc writes half of the characters that it knows with commands from other packages.
_NEEDS_PACKAGE = re.compile(
    "[^ -~¡-ňŊ-žΆΈ-ΊΌΎΏΑ-ΡΣ-ώϑϕϖϱϵ‐‒-‖‘-‚“-„†-•…‰′″‹›⁰⁴-⁻₀-₉€℃ℓ№™←-↙⇐-⇕"
    "∀∂∃∆-∉∏-∓∗∘√∝∞∧-∫∼≃≅≈≠≡≤≥≪≫⊂⊃⊆⊇⊕⊗⊥⋅⟨⟩ﬀ-ﬄ]"
)
# Braced, because after a line's end LaTeX would take them for an option.
_UNSAFE = str.maketrans({"[": "{[}", "]": "{]}", "*": "{*}", "|": "$|$"})
_SHRINK = r"\resizebox{\ifdim\width>\textwidth\textwidth\else\width\fi}{!}{%"


@dataclass(frozen=True)
class Table:
    """Every cell is plain text."""

    name: str
    """Names its file and its LaTeX label."""
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    groups: Sequence[tuple[str, int]] = ()
    """A row above the header: each title, and how many columns it spans."""
    total: Sequence[str] = ()
    text_columns: int = 1
    """The first columns are set left; the rest hold numbers."""
    shrinks: bool = False
    """It is scaled down if it is wider than the text, which needs graphicx."""


def without_empty_columns(table: Table) -> Table:
    """A column of dashes is empty too."""
    rows = [*table.rows, *filter(None, [table.total])]
    filled = [any(cell.strip("— ") for cell in column) for column in zip(*rows, strict=True)]
    if not any(filled):
        return table
    within = iter(filled)
    groups = [(title, sum(islice(within, span))) for title, span in table.groups]
    return replace(
        table,
        header=list(compress(table.header, filled)),
        rows=[list(compress(row, filled)) for row in table.rows],
        groups=[(title, span) for title, span in groups if span],
        total=list(compress(table.total, filled)),
        text_columns=sum(filled[: table.text_columns]),
    )


def escape(text: str) -> str:
    """A character that pdfLaTeX lacks is shown as its code point."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = _NEEDS_PACKAGE.sub(lambda found: f"[U+{ord(found[0]):04X}]", text)
    return unicode_to_latex(text).translate(_UNSAFE)


def latex_table(table: Table) -> str:
    """A `table*` to `\\input` into a paper."""
    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    lines = [
        rf"% Needs \usepackage{{{'booktabs,graphicx' if table.shrinks else 'booktabs'}}}.",
        r"\begin{table*}[t]",
        r"\centering\small",
        *([_SHRINK] if table.shrinks else []),
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        *_group_lines(table.groups),
        _row(table.header),
        r"\midrule",
        *map(_row, table.rows),
        *([r"\midrule", _row(table.total)] if table.total else []),
        r"\bottomrule",
        r"\end{tabular}" + ("}" if table.shrinks else ""),
        rf"\caption{{{escape(table.caption)}}}",
        rf"\label{{tab:{table.name}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def latex_document(tables: Iterable[Table]) -> str:
    """The tables in a document that compiles by itself."""
    preamble = (
        r"\documentclass{article}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs}",
        r"\usepackage{graphicx}",
        r"\begin{document}",
    )
    return "\n".join((*preamble, *map(latex_table, tables), r"\end{document}", ""))


def _row(cells: Sequence[str]) -> str:
    return " & ".join(map(escape, cells)) + r" \\"


def _group_lines(groups: Sequence[tuple[str, int]]) -> list[str]:
    if not groups:
        return []
    titles, rules, start = [], [], 1
    for title, span in groups:
        titles.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(title)}}}")
        if title:
            rules.append(rf"\cmidrule(lr){{{start}-{start + span - 1}}}")
        start += span
    return [" & ".join(titles) + r" \\", " ".join(rules)]
