"""What on a page is a picture or an embedded drawing, whose lettering is not the paper's text."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

_FEW_TEXTS = 2


def is_picture(page: PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > 0.8 * page.get_width() * page.get_height()


def hide_figures(page: PdfPage) -> None:
    objects = [
        pdfium.FPDFPage_GetObject(page, n) for n in range(pdfium.FPDFPage_CountObjects(page))
    ]
    for figure in list(_figures(objects, page.get_width() * page.get_height())):
        pdfium.FPDFPageObj_SetIsActive(figure, False)


def _figures(objects: list[Any], page_area: float) -> Iterator[Any]:
    """Embedded drawings, with their lettering. Proceedings embed each whole page the same way."""
    kinds = list(map(pdfium.FPDFPageObj_GetType, objects))
    texts_outside = kinds.count(pdfium.FPDF_PAGEOBJ_TEXT)
    for form, kind in zip(objects, kinds, strict=True):
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            continue
        count = pdfium.FPDFFormObj_CountObjects(form)
        inside = [pdfium.FPDFFormObj_GetObject(form, n) for n in range(count)]
        texts = list(map(pdfium.FPDFPageObj_GetType, inside)).count(pdfium.FPDF_PAGEOBJ_TEXT)
        left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(form, *bounds)
        area = (right.value - left.value) * (top.value - bottom.value)
        is_the_text = texts > max(texts_outside, count / 2) or (count == 1 and not texts_outside)
        # A figure may be cut from another document's page, whose text is still there.
        is_cropped = texts_outside > _FEW_TEXTS and _area_shown(form, inside) < 0.8 * area
        if (area > 0.5 * page_area or is_the_text) and not is_cropped:
            yield from _figures(inside, page_area)
        else:
            yield form


def _area_shown(form: Any, inside: list[Any]) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(form, matrix)
    within = max(map(_clip_area, inside[:: len(inside) // 5 + 1]), default=math.inf)
    return min(_clip_area(form), within * abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _clip_area(drawn: Any) -> float:
    clip, area = pdfium.FPDFPageObj_GetClipPath(drawn), math.inf
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        xs, ys = [], []
        for step in range(pdfium.FPDFClipPath_CountPathSegments(clip, path)):
            pdfium.FPDFPathSegment_GetPoint(
                pdfium.FPDFClipPath_GetPathSegment(clip, path, step), x, y
            )
            xs.append(x.value)
            ys.append(y.value)
        area = min(area, (max(xs) - min(xs)) * (max(ys) - min(ys))) if xs else area
    return area
