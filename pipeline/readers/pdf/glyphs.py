"""The visible, upright text of one page, from PDFium."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from pipeline.readers.pdf.figures import hide_figures, is_picture
from pipeline.readers.pdf.letters import ACCENTS, UNKNOWN_GLYPH, letters_of
from pipeline.readers.pdf.lines import Glyph

_SUBSET = re.compile(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$")
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
# Fonts of accents may leave them unnamed, or name the diaeresis after what has its place.
_MAY_BE_ACCENTS = {accent: accent for accent in ACCENTS} | {"€": "¨", UNKNOWN_GLYPH: ""}
_MAY_BE_ACCENTS |= {combining: accent for accent, combining in ACCENTS.items()}
_MOST_ACCENTS = 200
_LONGEST_STAMP = 200
_WHITE = 0xFFFFFF
_TOUCHING = 0.06  # In ems.


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """Checking the arguments' types takes longer than the calls that are made for every letter."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_object_of = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_code_of = _unchecked(pdfium.FPDFText_GetUnicode)
_is_unmapped = _unchecked(pdfium.FPDFText_HasUnicodeMapError)
_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)


class _Type(NamedTuple):
    size: float
    font: str
    colour: int
    is_painted: bool
    is_faint: bool


def glyphs_of(page: PdfPage) -> tuple[list[Glyph], bool]:
    """Also whether the page is a scan. Only there does unpainted text count, which OCR adds."""
    hide_figures(page)
    text = _PageText(page)
    painted: list[Glyph] = []
    hidden: list[Glyph] = []
    faint: set[Glyph] = set()
    for places, set_in in text.runs():
        words = list(text.words(places, set_in))
        (painted if set_in.is_painted else hidden).extend(words)
        faint.update(words if set_in.is_faint else ())
    painted = _without_overprint(painted, faint) if faint else painted
    shown, unseen = (sum(len(glyph.text) for glyph in glyphs) for glyphs in (painted, hidden))
    if shown > max(unseen / 3, _LONGEST_STAMP) or not is_picture(page):
        return painted, False
    return max(painted, hidden, key=len), True


def _without_overprint(glyphs: list[Glyph], faint: set[Glyph]) -> list[Glyph]:
    """White text may head a coloured band, and transparent text may stand for letters that were
    drawn as shapes. Where other text is printed in the same place, it was meant to be hidden."""
    rows = defaultdict(list)
    for glyph in glyphs:
        if glyph not in faint:
            rows[round(glyph.baseline)].append(glyph)

    def is_covered(glyph: Glyph) -> bool:
        near = (other for step in range(-3, 4) for other in rows[round(glyph.baseline) + step])
        return any(other.left < glyph.right - 1 and glyph.left + 1 < other.right for other in near)

    kept: list[Glyph] = []
    for (is_faint, _), run in groupby(glyphs, lambda glyph: (glyph in faint, glyph.baseline)):
        words = list(run)
        kept += [] if is_faint and any(map(is_covered, words)) else words
    return kept


class _PageText:
    def __init__(self, page: PdfPage) -> None:
        self._text = page.get_textpage()
        self._handle = self._text.raw
        places = range(self._text.count_chars())
        self._letters = letters_of(
            [_code_of(self._handle, n) for n in places],
            [n for n in places if _is_unmapped(self._handle, n)],
        )
        self._fonts: dict[int, str] = {}
        self._width, self._height = page.get_size()
        left, bottom, right, top = page.get_bbox()
        # The way that lines run on the page as it is shown, its top left corner, and a box's end.
        self._across, self._corner, self._end = {
            0: ((1, 0), (left, top), 2),
            90: ((0, 1), (left, bottom), 1),
            180: ((-1, 0), (right, bottom), 0),
            270: ((0, -1), (right, top), 3),
        }[page.get_rotation()]
        for place in [n for n in places if self._letters[n] in _MAY_BE_ACCENTS][:_MOST_ACCENTS]:
            self._put_before_its_letter(place)

    def _put_before_its_letter(self, place: int) -> None:
        """PDFium sorts a line's pieces by where they start, which carries an accent away."""
        left, bottom, right, top = self._text.get_charbox(place)
        x, y, height = (left + right) / 2, (bottom + top) / 2, top - bottom
        for other in range(min(place + 2, len(self._letters) - 1), max(place - 120, -1), -1):
            if not self._letters[other].isalpha() or self._letters[other] in ACCENTS:
                continue
            left, bottom, right, top = self._text.get_charbox(other)
            is_over = left - 0.3 < x < right + 0.3 and bottom - height < y < 2 * top - bottom
            if is_over and 0 < height < 0.7 * (top - bottom):
                self._letters[other] = _MAY_BE_ACCENTS[self._letters[place]] + self._letters[other]
                self._letters[place] = ""
                if other < place - 1 and self._letters[place - 1] == " ":
                    self._letters[place - 1] = ""
                return

    def runs(self) -> Iterator[tuple[list[int], _Type]]:
        """The places of the letters that were drawn together."""
        objects = [_object_of(self._handle, n) for n in range(len(self._letters))]
        for address, run in groupby(range(len(objects)), objects.__getitem__):
            places = list(run)
            if address and (set_in := self._type_at(places[0], address)):
                yield places, set_in

    def _type_at(self, place: int, address: int) -> _Type | None:
        matrix, (dx, dy) = pdfium.FS_MATRIX(), self._across
        pdfium.FPDFText_GetMatrix(self._handle, place, matrix)
        scale = pdfium.FPDFText_GetFontSize(self._handle, place)
        along, slope = matrix.a * dx + matrix.b * dy, matrix.b * dx - matrix.a * dy
        size = round(abs(scale * (matrix.d * dx - matrix.c * dy)), 1)
        if along * scale <= 0 or abs(slope) > 0.01 * abs(along) or not math.isfinite(size):
            return None
        drawn = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
        mode = pdfium.FPDFTextObj_GetTextRenderMode(drawn)
        red, green, blue, alpha = channels = [ctypes.c_uint(255) for _ in range(4)]
        pdfium.FPDFPageObj_GetFillColor(drawn, *channels)
        font = self._name_of(pdfium.FPDFTextObj_GetFont(drawn))
        if mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE or not alpha.value:
            font += "-Bold"  # Outlined or drawn as shapes, for want of a bold font.
        colour = red.value << 16 | green.value << 8 | blue.value
        is_faint = colour == _WHITE or not alpha.value
        return _Type(size, font, colour, mode not in _UNPAINTED, is_faint) if size > 1 else None

    def _name_of(self, font: Any) -> str:
        address = ctypes.addressof(font.contents)
        if address not in self._fonts:
            name = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(font, name, len(name))
            self._fonts[address] = _SUBSET.sub("", name.value.decode("latin-1"))
        return self._fonts[address]

    def words(self, places: list[int], set_in: _Type) -> Iterator[Glyph]:
        """Letters that touch are given as one glyph, which saves most of the later work."""
        handle, end, (dx, dy), (x0, y0) = self._handle, self._end, self._across, self._corner
        size, font, colour, *_ = set_in
        x, y, box = ctypes.c_double(), ctypes.c_double(), (ctypes.c_float * 4)()
        at_x, at_y = ctypes.byref(x), ctypes.byref(y)
        _get_origin(handle, places[0], at_x, at_y)
        baseline = (x.value - x0) * dy - (y.value - y0) * dx
        if not 0 <= baseline <= self._height:
            return
        origin, edge, sign = (x, x0, dx) if dx else (y, y0, dy)
        word, start, reach, touching = "", 0.0, 0.0, _TOUCHING * size
        for place in places:
            letter = self._letters[place]
            if letter in ("", " "):
                if word:
                    word += letter
                elif letter:
                    yield Glyph(" ", 0, 0, baseline, size, font, colour)
                continue
            _get_origin(handle, place, at_x, at_y)
            _get_box(handle, place, box)
            left, right = (origin.value - edge) * sign, (box[end] - edge) * sign
            if not 0 <= left <= self._width:
                continue
            if word and (word[-1] == " " or not -size < left - reach < touching):
                yield Glyph(word, start, reach, baseline, size, font, colour)
                word = ""
            if not word:
                start = left
            word, reach = word + letter, right
        if word:
            # A slanted letter's box overhangs the space after it, which PDFium still sees.
            after = self._letters[places[-1] + 1 : places[-1] + 2]
            if after == [" "] and word[-1] == "f":
                word += " "
            yield Glyph(word, start, reach, baseline, size, font, colour)
