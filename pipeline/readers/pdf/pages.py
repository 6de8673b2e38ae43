"""Opens a PDF with PDFium, and gives its pages' text and what it says of itself."""

import re
import threading
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.pdf.glyphs import glyphs_of
from pipeline.readers.pdf.lines import Page, line_pieces

_STREAM = re.compile(rb">>\s{0,9}stream\r?\n")
_NOT_CONTENTS = re.compile(rb"/(?:Subtype|Type|Length1)\b")
_DEFLATE_RATIO = 1_032
_MOST_BOOKMARKS = 1_000
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents.


@dataclass
class Pdf:
    pages: list[Page]
    title: str
    bookmarks: list[tuple[int, str]]
    """Each one's depth, from 1, and its words."""


def read_pages(content: bytes) -> list[Page]:
    return open_pdf(content).pages


def open_pdf(content: bytes) -> Pdf:
    """Runs PDFium in this process. Users' files go through `read_pdf`, which does not."""
    _check_expansion(content)
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as file:
            if len(file) > limits.MOST_PAGES:
                raise Refusal(f"it has more than the limit of {limits.MOST_PAGES:,} pages")
            pdf = Pdf([_page(file, number) for number in range(len(file))], "", [])
            with suppress(UnicodeError):  # These are only hints, so the paper can do without.
                pdf.title = file.get_metadata_value("Title")
                marks = islice(file.get_toc(), _MOST_BOOKMARKS)
                pdf.bookmarks = [(mark.level + 1, mark.get_title()) for mark in marks]
            return pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise Refusal("the PDF is locked with a password; save a copy without one") from error
        raise Refusal("the PDF is damaged or incomplete") from error


def _page(file: pypdfium2.PdfDocument, number: int) -> Page:
    with closing(file[number]) as page:
        glyphs, is_scan = glyphs_of(page)
        return Page(page.get_height(), line_pieces(glyphs), is_scan)


def _check_expansion(content: bytes) -> None:
    """PDFium would inflate a page's contents whole, and does not say how large they are."""
    largest, end = limits.LARGEST_PAGE, 0
    while stream := _STREAM.search(content, end):
        entries = content[max(end, stream.start() - 2_000) : stream.start()].rpartition(b" obj")[2]
        end = content.find(b"endstream", stream.end())
        if end < 0:
            return
        if (end - stream.end()) * _DEFLATE_RATIO < largest or _NOT_CONTENTS.search(entries):
            continue
        with suppress(zlib.error):
            if (
                len(zlib.decompressobj().decompress(content[stream.end() : end], largest))
                == largest
            ):
                raise Refusal(f"a page expands to more than {largest // limits.MEGABYTE} MB")
