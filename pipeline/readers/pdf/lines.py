"""A PDF's glyphs, gathered into lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

# TeX prints an accent and its letter as two glyphs.
_ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˚¯˙˝¸",
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0304\u0307\u030b\u0327",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
# Gaps, in ems: between words, and beyond any that justified text leaves.
_WORD_GAP = 0.13
_WIDE_GAP = 0.95


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """Measured down from the top of the page."""
    size: float
    font: str


@dataclass
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    fonts: Counter[str]
    """How many letters each font set."""
    widest_gap: float = 0.0
    """In ems. Table rows have wide ones."""

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass
class Page:
    height: float
    lines: list[Line]


def line_pieces(glyphs: Iterable[Glyph]) -> list[Line]:
    """Runs of glyphs along a baseline, cut at wide gaps so that none bridges two columns."""
    runs: list[list[Glyph]] = []
    anchor = None
    for glyph in glyphs:
        if anchor is not None and _follows(runs[-1][-1], anchor, glyph):
            runs[-1].append(glyph)
            anchor = glyph if glyph.size > anchor.size else anchor
        elif not glyph.text.isspace():
            runs.append([glyph])
            anchor = glyph
    return [_piece(run) for run in runs]


def _follows(last: Glyph, anchor: Glyph, glyph: Glyph) -> bool:
    em = max(anchor.size, glyph.size)
    is_level = abs(glyph.baseline - anchor.baseline) < 0.6 * em
    # Line numbers stand close to the text, but in another size.
    may_be_number = abs(glyph.size - last.size) > 1 and (
        glyph.text.isdigit() or last.text.isdigit()
    )
    widest = 0.55 if may_be_number else _WIDE_GAP
    return is_level and -1.5 * em < glyph.left - last.right < widest * em


@lru_cache(maxsize=1_000)
def _is_typewriter(font: str) -> bool:
    return bool(re.search(r"mono|nimbusmon|courier|consol|(?:cm|sf|tx)tt", font, re.I))


def _piece(run: list[Glyph]) -> Line:
    # Addresses and code are often set smaller, and may fill most of a line of the running text.
    worded = [glyph for glyph in run if not _is_typewriter(glyph.font)]
    sizes = Counter(glyph.size for glyph in (worded if len(worded) > 3 else run))
    size = sizes.most_common(1)[0][0]
    if all(not glyph.text.islower() for glyph in run):
        size = max(glyph.size for glyph in run)  # Small capitals.
    baseline = next(glyph.baseline for glyph in run if glyph.size == size)
    text, right = "", run[0].left
    for glyph in run:
        is_raised = glyph.size < size and glyph.baseline < baseline - 0.2 * size
        is_note_mark = is_raised and glyph.text.isdigit() and re.search(r"[a-z]{3}$", text)
        if glyph.left - right > _WORD_GAP * size or is_note_mark:
            text += " "
        text += glyph.text
        right = max(right, glyph.right)
    fonts = Counter(glyph.font for glyph in run if glyph.text.isalpha())
    return Line(_accented(" ".join(text.split())), run[0].left, right, baseline, size, fonts)


def _accented(text: str) -> str:
    def compose(pair: re.Match[str]) -> str:
        letter = unicodedata.normalize("NFC", pair[2].replace("ı", "i") + _ACCENTS[pair[1]])
        is_quotation = pair[1] == "`" and not text[pair.start() - 1 : pair.start()].isalpha()
        return letter if len(letter) == 1 and not is_quotation else pair[0]

    return _LOOSE_ACCENT.sub(compose, text)


def whole_lines(pieces: list[Line]) -> list[Line]:
    """One column's pieces, top to bottom, with those on one baseline joined."""
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and piece.baseline - rows[-1][0].baseline < 0.5 * piece.size:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [_joined(sorted(row, key=lambda piece: piece.left)) for row in rows]


def _joined(row: list[Line]) -> Line:
    longest = max(row, key=lambda piece: len(piece.text))
    text, right, widest = row[0].text, row[0].right, 0.0
    for before, piece in pairwise(row):
        if piece.text == before.text and piece.left - before.left < 1:
            continue  # Printed twice, to look bold.
        gap = (piece.left - right) / longest.size
        text += piece.text if -0.5 < gap < _WORD_GAP else f" {piece.text}"
        right, widest = max(right, piece.right), max(widest, gap)
    fonts = sum((piece.fonts for piece in row), Counter[str]())
    return Line(text, row[0].left, right, longest.baseline, longest.size, fonts, widest)
