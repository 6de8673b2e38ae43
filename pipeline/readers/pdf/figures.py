"""What on a page is a picture or an embedded drawing, whose lettering is not the paper's text."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

_Box = tuple[float, float, float, float]
_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
_SAMPLE = 20
_MARGIN = 45  # In points.


def is_picture(page: PdfPage) -> bool:
    area = sum(_area(image.get_bounds()) for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return area > 0.8 * page.get_width() * page.get_height()


def hide_figures(page: PdfPage) -> None:
    objects = [
        pdfium.FPDFPage_GetObject(page, n) for n in range(pdfium.FPDFPage_CountObjects(page))
    ]
    for figure in list(_figures(objects, page.get_width() * page.get_height())):
        pdfium.FPDFPageObj_SetIsActive(figure, False)


def _figures(objects: list[Any], page_area: float) -> Iterator[Any]:
    """Embedded drawings. Proceedings and preprint servers embed each whole page the same way."""
    texts_outside = len(_of_kind(objects, pdfium.FPDF_PAGEOBJ_TEXT))
    for form in _of_kind(objects, pdfium.FPDF_PAGEOBJ_FORM):
        count = pdfium.FPDFFormObj_CountObjects(form)
        inside = [pdfium.FPDFFormObj_GetObject(form, n) for n in range(count)]
        texts = _of_kind(inside, pdfium.FPDF_PAGEOBJ_TEXT)
        sample = texts[:: len(texts) // _SAMPLE + 1]
        is_large = _area(_bounds(form)) > 0.5 * page_area
        is_page = len(texts) > texts_outside or _starts_at_corner(form)
        is_the_text = (is_page and len(texts) > count / 2) or count + texts_outside == 1
        # A figure may be cut from another document's page, whose text is still there.
        is_cropped = sum(map(_is_cut_off, sample)) > len(sample) / 4 or (
            _area(_clip(form)) < 0.5 * min(page_area, _area(_bounds(form)))
        )
        if (is_large or is_the_text) and not is_cropped:
            yield from _figures(inside, page_area)
        else:
            yield form


def _of_kind(objects: list[Any], kind: int) -> list[Any]:
    return [drawn for drawn in objects if pdfium.FPDFPageObj_GetType(drawn) == kind]


def _starts_at_corner(form: Any) -> bool:
    """A figure is moved to its place, where a page is laid over the whole page."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(form, matrix)
    return matrix.a > 0.7 and max(abs(matrix.e), abs(matrix.f)) < _MARGIN


def _is_cut_off(drawn: Any) -> bool:
    (left, bottom, right, top), clip = _bounds(drawn), _clip(drawn)
    return right < clip[0] or top < clip[1] or left > clip[2] or bottom > clip[3]


def _area(box: _Box) -> float:
    left, bottom, right, top = box
    return (right - left) * (top - bottom)


def _bounds(drawn: Any) -> _Box:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(drawn, *edges)
    return left.value, bottom.value, right.value, top.value


def _clip(drawn: Any) -> _Box:
    """The box around the smallest of the paths that it is clipped to."""
    clip, boxes = pdfium.FPDFPageObj_GetClipPath(drawn), [_EVERYWHERE]
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        xs, ys = [], []
        for step in range(pdfium.FPDFClipPath_CountPathSegments(clip, path)):
            segment = pdfium.FPDFClipPath_GetPathSegment(clip, path, step)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            xs.append(x.value)
            ys.append(y.value)
        if xs:
            boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return min(boxes, key=_area)
