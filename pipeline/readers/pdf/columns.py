"""Puts a page's lines in reading order, column by column."""

from dataclasses import dataclass
from statistics import median

from pipeline.readers.pdf.lines import Line, whole_lines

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


def _spans(piece: Line, gutter: float) -> bool:
    """A long address or formula may stick out of the left column, but not by far."""
    return piece.left < gutter and piece.right - gutter > (gutter - piece.left) / 4


def _ends_spanning_paragraph(piece: Line, above: Line) -> bool:
    is_next = piece.baseline - above.baseline < 1.4 * piece.size and piece.size == above.size
    return is_next and abs(piece.left - above.left) < 2 and above.width > piece.width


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
