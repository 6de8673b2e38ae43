"""Puts a page's lines in reading order, column by column."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pipeline.readers.pdf.lines import Line, whole_lines
from pipeline.readers.pdf.wording import is_known_heading, place_in_abstract

_LONG_LINE = 25


@dataclass
class Column:
    left: float
    right: float
    lines: list[Line]


def columns_of(pieces: list[Line]) -> list[Column]:
    """Lines that span the gutter cut the page into bands, each read left and then right."""
    if not pieces:
        return []
    gutter = _gutter(pieces)
    if gutter is not None and len(parts := _by_layout(pieces, gutter)) > 1:
        return [column for part in parts for column in columns_of(part)]
    wide = [piece for piece in pieces if gutter is None or _spans(piece, gutter)]
    if aside := _beside(wide, pieces):
        apart = set(map(id, aside))
        return [*columns_of([piece for piece in pieces if id(piece) not in apart]), _column(aside)]
    if gutter is None:
        return [_column(pieces)]
    levels = [piece.baseline for piece in pieces if _spans(piece, gutter)]
    bands: list[tuple[bool, list[Line]]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        spans = any(abs(piece.baseline - level) < 0.3 * piece.size for level in levels)
        if bands and bands[-1][0] and not spans:
            spans = _ends_spanning_paragraph(piece, bands[-1][1][-1])
        if not bands or bands[-1][0] != spans:
            bands.append((spans, []))
        bands[-1][1].append(piece)
    columns = []
    for spans, band in bands:
        if spans:
            columns.append(_column(band))
        else:
            columns += columns_of([piece for piece in band if piece.left < gutter])
            columns += columns_of([piece for piece in band if piece.left >= gutter])
    return columns


def _by_layout(pieces: list[Line], gutter: float) -> list[list[Line]]:
    """Cuts out a stretch of the page that has other columns, as a first page often has."""
    ordered = sorted(pieces, key=lambda piece: piece.baseline)
    breaks = [
        place
        for place, (above, piece) in enumerate(pairwise(ordered), 1)
        if piece.baseline - above.baseline > 1.9 * piece.size
    ]
    for start, end in pairwise([0, *breaks, len(ordered)]):
        stretch = ordered[start:end]
        if sum(_spans(piece, gutter) for piece in stretch) > 2 and _gutter(stretch) is not None:
            return [part for part in (ordered[:start], stretch, ordered[end:]) if part]
    return [pieces]


def _beside(wide: list[Line], pieces: list[Line]) -> list[Line]:
    """Notes in other type beside a wide paragraph, whose lines are too short to show a gutter."""
    long = [piece for piece in wide if len(piece.text) >= 2 * _LONG_LINE]
    edges = Counter((round(piece.left), piece.size) for piece in long)
    for (edge, size), count in edges.most_common(3):
        stack = [piece for piece in long if (round(piece.left), piece.size) == (edge, size)]
        right = max(piece.right for piece in stack)
        aside = [
            piece
            for piece in pieces
            if count > 2
            and (piece.right < edge - 0.7 * size or piece.left > right + size)
            and (abs(piece.size - size) > 0.3 or piece.font != stack[0].font)
            and any(abs(piece.baseline - line.baseline) < 0.8 * size for line in stack)
            and piece.fonts.total() > 2
            and not (is_known_heading(piece.text) or place_in_abstract(piece.text))
        ]
        if len(aside) > 1 or (aside and aside[0].size < size - 1):
            return aside
    return []


def _spans(piece: Line, gutter: float) -> bool:
    """A long address or formula may stick out of the left column, but not by far."""
    return piece.left < gutter and piece.right - gutter > (gutter - piece.left) / 4


def _ends_spanning_paragraph(piece: Line, above: Line) -> bool:
    is_next = piece.baseline - above.baseline < 1.4 * piece.size and piece.size == above.size
    return is_next and -2.5 * piece.size < piece.left - above.left < 2 and above.width > piece.width


def _gutter(pieces: list[Line]) -> float | None:
    """The upright line that has text on both sides and cuts through the least."""
    long = [piece for piece in pieces if len(piece.text) >= _LONG_LINE]
    best, best_score = None, 0.0
    for x in sorted({int(piece.left) - 2 for piece in long}):
        left = [piece.baseline for piece in long if piece.right <= x]
        right = [piece.baseline for piece in long if piece.left >= x]
        if min(len(left), len(right)) < 2 or max(len(left), len(right)) < 4:
            continue
        top, bottom = max(min(left), min(right)), min(max(left), max(right))
        crossing = sum(p.left < x < p.right and top <= p.baseline <= bottom for p in pieces)
        score = min(len(left), len(right)) - crossing
        if score > best_score:
            best, best_score = x, score
    return best


def _column(pieces: list[Line]) -> Column:
    lines = whole_lines(pieces)
    widest = sorted(lines, key=lambda line: -line.width)[: max(1, len(lines) // 3)]
    return Column(median(w.left for w in widest), median(w.right for w in widest), lines)
