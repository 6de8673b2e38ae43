"""A PDF's glyphs, gathered into lines."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pipeline.readers.pdf.fonts import is_bold, is_typewriter
from pipeline.readers.pdf.letters import MISNAMED_SIGNS, composed
from pipeline.text.scripts import LOWERED, RAISED, spell_out

# Gaps, in ems: between words, and beyond any that justified text leaves.
_WORD_GAP = 0.13
_WIDE_GAP = 0.95
# A prime has the place of 0 in its font, and nobody raises 3 or 5 to that power.
_PRIME = re.compile(rf"(?<=\b[2-5]){RAISED[0]}0{RAISED[1]}")
_SPACE_IN_SCRIPT = re.compile(f"{RAISED[1]} +{RAISED[0]}|{LOWERED[1]} +{LOWERED[0]}")


class Glyph(NamedTuple):
    """One letter, or several that touch."""

    text: str
    left: float
    right: float
    baseline: float
    """Measured down from the top of the page."""
    size: float
    font: str
    colour: int = 0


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
    colour: int = 0
    lead: str = ""
    """Its opening words, if they are in a font of their own, as a run-in heading is."""
    lead_font: str = ""
    bookmark: int = 0
    """The depth of the PDF's bookmark that has these words, from 1."""
    is_lead_bookmarked: bool = False
    ends_bookmark: bool = False
    """It has the rest of the words of a bookmark that began on a line above."""

    @property
    def font(self) -> str:
        return max(self.fonts, key=self.fonts.__getitem__, default="")

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def has_cells(self) -> bool:
        """As a table's row has, or a displayed formula."""
        return self.widest_gap > 2.2


@dataclass
class Page:
    height: float
    lines: list[Line]
    is_scan: bool = False
    """It is a picture, and any text on it comes from OCR."""


def line_pieces(glyphs: Iterable[Glyph]) -> list[Line]:
    """Runs of glyphs along a baseline, cut at wide gaps so that none bridges two columns."""
    runs: list[list[Glyph]] = []
    anchor = None
    for glyph in glyphs:
        if glyph.text.isspace():
            if runs:
                runs[-1][-1] = runs[-1][-1]._replace(text=f"{runs[-1][-1].text} ")
        elif anchor is not None and _follows(runs[-1][-1], anchor, glyph):
            runs[-1].append(glyph)
            anchor = glyph if glyph.size > anchor.size else anchor
        else:
            runs.append([glyph])
            anchor = glyph
    return _with_drop_caps_joined([_piece(run) for run in runs])


def _follows(last: Glyph, anchor: Glyph, glyph: Glyph) -> bool:
    em = max(anchor.size, glyph.size)
    is_level = abs(glyph.baseline - anchor.baseline) < 0.6 * em
    widest = _WIDE_GAP
    if abs(glyph.size - last.size) > 1:
        if last.size > 2 * glyph.size and len(last.text.strip()) == 1 and last.text.isupper():
            return False  # A drop cap.
        # Line numbers stand close to the text, but in another size.
        if glyph.text.strip().isdigit() or last.text.strip().isdigit():
            widest = 0.55
    return is_level and -1.5 * em < glyph.left - last.right < widest * em


def _with_drop_caps_joined(pieces: list[Line]) -> list[Line]:
    """A large initial belongs to the first of the lines that stand beside it."""
    for cap in [piece for piece in pieces if re.fullmatch("[“‘]?[A-Z]", piece.text)]:
        beside = [
            piece
            for piece in pieces
            if cap.size > 2 * piece.size
            and -0.5 * piece.size < piece.left - cap.right < piece.size
            and -0.5 * piece.size < cap.baseline - piece.baseline < 0.85 * cap.size
            and len(piece.text) > 12
        ]
        if len(beside) > 1:
            first = min(beside, key=lambda piece: piece.baseline)
            first.text, first.lead = cap.text + first.text, ""
            for piece in beside:
                piece.left = cap.left
            cap.text = ""
    return [piece for piece in pieces if piece.text]


def _piece(run: list[Glyph]) -> Line:
    fonts: Counter[str] = Counter()
    for glyph in run:
        if letters := sum(map(str.isalpha, glyph.text)):
            fonts[glyph.font] += letters
    opening = next(iter(fonts), "")
    lead = _lead_length(run, opening) if len(fonts) > 1 else 0
    # A run-in heading may be in another size than the text that it opens.
    is_run_in = lead and is_bold(opening) and abs(run[lead].baseline - run[0].baseline) < 0.5
    size = _size_of(run[lead:] if is_run_in else run)
    first = next(glyph for glyph in run if glyph.size == size)
    right = max(glyph.right for glyph in run)
    line = Line("", run[0].left, right, first.baseline, size, fonts, colour=first.colour)
    line.text = _text_of(run, line)
    if lead:
        line.lead, line.lead_font = _text_of(run[:lead], line), opening
    return line


def _lead_length(run: list[Glyph], opening: str) -> int:
    has_begun = False
    for place, glyph in enumerate(run):
        is_alike = glyph.font == opening or (is_bold(opening) and is_bold(glyph.font))
        if has_begun and not is_alike and re.match(r"\W?[A-Za-z\d]", glyph.text):
            return place
        has_begun = has_begun or is_alike
    return 0


def _size_of(run: list[Glyph]) -> float:
    if all(glyph.text == glyph.text.upper() for glyph in run):
        return max(glyph.size for glyph in run)  # Small capitals.
    # Addresses and code are often set smaller, and may fill most of a line of the running text.
    worded = [glyph for glyph in run if not is_typewriter(glyph.font)]
    sizes: Counter[float] = Counter()
    for glyph in worded if sum(len(glyph.text) for glyph in worded) > 3 else run:
        sizes[glyph.size] += len(glyph.text)
    return max(sizes, key=sizes.__getitem__)


def _text_of(run: list[Glyph], line: Line) -> str:
    tracking, font = _tracking(run, line.size), line.font
    text, right = "", run[0].left
    for glyph in run:
        letters = glyph.text.strip() if tracking else glyph.text
        if glyph.left - right > tracking + _WORD_GAP * line.size:
            text += " "
        if glyph.font != font and (sign := letters.strip()) in MISNAMED_SIGNS:
            letters = letters.replace(sign, MISNAMED_SIGNS[sign])
        rise = (line.baseline - glyph.baseline) / line.size
        # A mark that opens a line numbers a note, or the line itself.
        if text and glyph.size < line.size and not -0.08 < rise < 0.2:
            marks = RAISED if rise > 0 else LOWERED
            letters = f"{marks[0]}{letters.rstrip()}{marks[1]}{' ' * letters.endswith(' ')}"
        text += letters
        right = max(right, glyph.right)
    text = _PRIME.sub("′", _SPACE_IN_SCRIPT.sub("", composed(text)))
    return " ".join(spell_out(text).split())


def _tracking(run: list[Glyph], size: float) -> float:
    """The space that was put between all the letters, as in “R E S U L T S”."""
    if len(run) < 4 or sum(len(glyph.text.strip()) for glyph in run) > 1.3 * len(run):
        return 0
    if sum(glyph.text.strip().isalpha() for glyph in run) < 0.7 * len(run):
        return 0
    gap = median(after.left - before.right for before, after in pairwise(run))
    return gap if gap > 0.06 * size else 0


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
    if len(row) == 1:
        return row[0]
    longest = max(row, key=lambda piece: len(piece.text))
    text, right, widest = row[0].text, row[0].right, 0.0
    for before, piece in pairwise(row):
        if piece.text == before.text and piece.left - before.left < 1:
            continue  # Printed twice, to look bold.
        gap = (piece.left - right) / longest.size
        text += piece.text if -0.5 < gap < _WORD_GAP else f" {piece.text}"
        right, widest = max(right, piece.right), max(widest, gap)
    fonts = sum((piece.fonts for piece in row), Counter[str]())
    line = replace(
        longest, text=text, left=row[0].left, right=right, fonts=fonts, widest_gap=widest
    )
    line.lead, line.lead_font = row[0].lead, row[0].lead_font
    if not line.lead and row[0].fonts and row[0].font != row[1].font:
        line.lead, line.lead_font = row[0].text, row[0].font
    return line
