"""Opens a PDF with pdfminer, and gives the upright text of each page."""

import io
import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTFigure, LTPage
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.pdf.lines import Glyph, Page, line_pieces

UNKNOWN_GLYPH = "\ufffd"

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of every oddity in a font.


class _TextOnly(PDFPageAggregator):
    def paint_path(self, *arguments: object, **options: object) -> None:
        """A plot can hold a million strokes, and none is needed."""

    def handle_undefined_char(self, font: PDFFont, cid: int) -> str:
        return UNKNOWN_GLYPH


def read_pages(content: bytes) -> list[Page]:
    resources = PDFResourceManager()
    device = _TextOnly(resources)
    interpreter = PDFPageInterpreter(resources, device)
    pages = []
    try:
        sheets = list(PDFPage.get_pages(io.BytesIO(content), maxpages=limits.MOST_PAGES + 1))
        if len(sheets) > limits.MOST_PAGES:
            raise Refusal(f"it has more than the limit of {limits.MOST_PAGES:,} pages")
        for sheet in sheets:
            _check_expansion(sheet)
            interpreter.process_page(sheet)
            page = device.get_result()
            pages.append(Page(page.height, line_pieces(_glyphs(page, page))))
    except Refusal:
        raise
    except PDFEncryptionError as error:
        raise Refusal("the PDF is locked with a password; save a copy without one") from error
    except Exception as error:  # On a damaged file, pdfminer raises errors of every kind.
        raise Refusal("the PDF is damaged or incomplete") from error
    if not pages:
        raise Refusal("the PDF is damaged or incomplete: it has no pages")
    return pages


def _check_expansion(sheet: PDFPage) -> None:
    """pdfminer would inflate a page's contents whole, however large they are."""
    for stream in map(stream_value, sheet.contents):
        with suppress(zlib.error):
            packed, largest = stream.get_rawdata() or b"", limits.LARGEST_PAGE
            if len(zlib.decompressobj().decompress(packed, largest)) == largest:
                raise Refusal(f"a page expands to more than {largest // limits.MEGABYTE} MB")


def _glyphs(container: LTContainer, page: LTPage) -> Iterator[Glyph]:
    for item in container:
        if isinstance(item, LTChar):
            across, slope, *_, baseline = item.matrix
            if across > 0 and abs(slope) < 0.01 * across and item.size > 1:
                font = str(item.fontname).rpartition("+")[2]
                size = round(item.size, 1)
                yield Glyph(item.get_text(), item.x0, item.x1, page.height - baseline, size, font)
        elif (
            isinstance(item, LTFigure) and item.width * item.height > 0.6 * page.width * page.height
        ):
            # Proceedings wrap each whole page as a figure. Smaller ones are illustrations.
            yield from _glyphs(item, page)
