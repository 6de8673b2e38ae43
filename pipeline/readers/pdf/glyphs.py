"""The visible, upright text of one page, from PDFium."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, groupby, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from pipeline.readers.pdf.figures import hide_figures, is_picture
from pipeline.readers.pdf.letters import ACCENTS, UNKNOWN_GLYPH, letters_of, signs_of
from pipeline.readers.pdf.lines import Glyph

_SUBSET = re.compile(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$")
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
# Fonts of accents may leave them unnamed, or name the diaeresis after what has its place.
_MAY_BE_ACCENTS = {accent: accent for accent in ACCENTS} | {"€": "¨", UNKNOWN_GLYPH: ""}
_MAY_BE_ACCENTS |= {combining: accent for accent, combining in ACCENTS.items()}
_MOST_ACCENTS = 200
_LONGEST_STAMP = 200
_LARGEST_TYPE = 1_000
_WHITE = 0xFFFFFF
_TOUCHING, _OVERHANG = 0.06, 0.08  # In ems.


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """Checking the arguments' types takes longer than the calls that are made for every letter."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_object_of = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_code_of = _unchecked(pdfium.FPDFText_GetUnicode)
_is_unmapped = _unchecked(pdfium.FPDFText_HasUnicodeMapError)
_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_matrix = _unchecked(pdfium.FPDFText_GetMatrix)
_get_colour = _unchecked(pdfium.FPDFPageObj_GetFillColor)
_font_of = _unchecked(pdfium.FPDFTextObj_GetFont, ctypes.c_void_p)
_font_size_of = _unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_render_mode_of = _unchecked(pdfium.FPDFTextObj_GetTextRenderMode)
_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)


class _Type(NamedTuple):
    size: float
    font: str
    colour: int
    is_painted: bool
    is_faint: bool
    f_width: float
    """The box of an f overhangs most of a space after it."""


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
        self._handle = ctypes.byref(self._text.raw.contents)
        places = range(self._text.count_chars())
        handle = repeat(self._handle)
        unmapped = list(compress(places, map(_is_unmapped, handle, places)))
        self._letters = letters_of(list(map(_code_of, handle, places)), unmapped)
        self._types: dict[tuple[Any, ...], _Type | None] = {}
        # Where PDFium writes its answers.
        self._matrix, self._box = (ctypes.c_float * 6)(), (ctypes.c_float * 4)()
        self._colour = (ctypes.c_uint * 4)()
        self._channels = [ctypes.byref(self._colour, 4 * n) for n in range(4)]
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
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
            if is_over and 0 < height < 0.7 * (top - bottom) and self._is_painted(other):
                self._letters[other] = _MAY_BE_ACCENTS[self._letters[place]] + self._letters[other]
                self._letters[place] = ""
                if other < place - 1 and self._letters[place - 1] == " ":
                    self._letters[place - 1] = ""
                return

    def _is_painted(self, place: int) -> bool:
        drawn = ctypes.c_void_p(_object_of(self._handle, place))
        return _render_mode_of(drawn) not in _UNPAINTED

    def runs(self) -> Iterator[tuple[list[int], _Type]]:
        """The places of the letters that were drawn together."""
        objects = list(map(_object_of, repeat(self._handle), range(len(self._letters))))
        for address, run in groupby(range(len(objects)), objects.__getitem__):
            places = list(run)
            if address and (set_in := self._type_at(places[0], address)):
                yield places, set_in

    def _type_at(self, place: int, address: int) -> _Type | None:
        drawn, matrix = ctypes.c_void_p(address), self._matrix
        _get_matrix(self._handle, place, matrix)
        if not _get_colour(drawn, *self._channels):
            self._colour[:] = [0, 0, 0, 255]
        font, mode = _font_of(drawn), _render_mode_of(drawn)
        key = (font, mode, _font_size_of(self._handle, place), (*matrix[:4],), (*self._colour[:],))
        if key not in self._types:
            self._types[key] = self._type_of(*key)
        return self._types[key]

    def _type_of(
        self, address: int, mode: int, scale: float, matrix: Sequence[float], rgba: Sequence[int]
    ) -> _Type | None:
        (a, b, c, d), (dx, dy), (red, green, blue, alpha) = matrix, self._across, rgba
        along, slope = scale * (a * dx + b * dy), scale * (b * dx - a * dy)
        size = round(abs(scale * (d * dx - c * dy)), 1)
        if along <= 0 or abs(slope) > 0.01 * along or not 1 < size < _LARGEST_TYPE:
            return None
        font = ctypes.cast(address, pdfium.FPDF_FONT)
        letters, f_width = ctypes.create_string_buffer(256), ctypes.c_float()
        pdfium.FPDFFont_GetBaseFontName(font, letters, len(letters))
        pdfium.FPDFFont_GetGlyphWidth(font, ord("f"), along, f_width)
        name = _SUBSET.sub("", letters.value.decode("latin-1"))
        if mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE or not alpha:
            name += "-Bold"  # Outlined or drawn as shapes, for want of a bold font.
        colour = red << 16 | green << 8 | blue
        is_faint = colour == _WHITE or not alpha
        return _Type(size, name, colour, mode not in _UNPAINTED, is_faint, f_width.value)

    def words(self, places: list[int], set_in: _Type) -> Iterator[Glyph]:
        """Letters that touch are given as one glyph, which saves most of the later work."""
        handle, end, (dx, dy), (x0, y0) = self._handle, self._end, self._across, self._corner
        size, font, colour, *_, f_width = set_in
        signs = signs_of(font)
        x, y, box = self._x, self._y, self._box
        at_x, at_y = ctypes.byref(x), ctypes.byref(y)
        _get_origin(handle, places[0], at_x, at_y)
        baseline = (x.value - x0) * dy - (y.value - y0) * dx
        if not 0 <= baseline <= self._height:
            return
        origin, edge, sign = (x, x0, dx) if dx else (y, y0, dy)
        word, start, last, reach, touching = "", 0.0, 0.0, 0.0, _TOUCHING * size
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
            # The letters of a ligature share one box.
            if letter == "f" and left != last and 0.4 * (right - left) < f_width < right - left:
                right = left + f_width
            if word and (word[-1] == " " or not -size < left - reach < touching):
                yield Glyph(word, start, reach, baseline, size, font, colour)
                word = ""
            if not word:
                start = left
            word, last, reach = word + signs.get(letter, letter), left, right
        if word:
            # So may that of a slanted letter, where PDFium still sees the space.
            after = "".join(self._letters[places[-1] + 1 : places[-1] + 4])
            if word[-1].isalpha() and after[:1] == " " and after[1:].isalpha():
                reach -= _OVERHANG * size
            yield Glyph(word, start, reach, baseline, size, font, colour)
