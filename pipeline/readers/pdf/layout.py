"""Reads a paper from a PDF that has a text layer."""

import re

from nlpgen_site.errors import Refusal
from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers
from pipeline.readers.outline import Outline, is_reference_heading
from pipeline.readers.pdf.blocks import Block, blocks_of, body_of
from pipeline.readers.pdf.columns import columns_of
from pipeline.readers.pdf.front import clear_article_info, title_of, without_front_matter
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.lines import Page
from pipeline.readers.pdf.margins import clear_margins
from pipeline.readers.pdf.pages import read_pages
from pipeline.readers.pdf.paragraphs import paragraphs_of
from pipeline.readers.pdf.sections import sections_of

_OWN_ID = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|\bdoi:? ?)10\.\S+", re.I)
_FEWEST_LETTERS_A_PAGE = 40


def document_of(content: bytes, name: str) -> Document:
    pages = read_pages(content)
    document = Document(name, "pdf", from_print=True)
    for line in pages[0].lines if len(pages) > 1 else []:
        if found := _OWN_ID.search(line.text):
            note_identifiers(document, found[0])
    clear_margins(pages)
    _check_text_layer(pages)
    for page in pages[:2]:
        clear_article_info(page)
    columns = [columns_of(page.lines) for page in pages]
    body = body_of(columns)
    blocks = [
        block
        for number, page in enumerate(columns)
        for column in page
        for block in blocks_of(column, number, body)
    ]
    document.title = title_of(blocks, body)

    outline = Outline()
    for heading, contents in sections_of(without_front_matter(blocks, body), body):
        if heading == "Abstract":
            outline.abstract(_paragraphs(contents))
        elif is_reference_heading(heading):
            outline.close()
        else:
            outline.heading(heading)
            for paragraph in _paragraphs(contents):
                outline.paragraph(paragraph)
    document.parts = outline.parts
    return document


def _paragraphs(blocks: list[Block]) -> list[str]:
    return [text.replace(UNKNOWN_GLYPH, "") for text in paragraphs_of(blocks)]


def _check_text_layer(pages: list[Page]) -> None:
    lines = [line for page in pages for line in page.lines]
    letters = sum(line.fonts.total() for line in lines)
    if sum(line.text.count(UNKNOWN_GLYPH) for line in lines) > letters:
        raise Refusal("the PDF's fonts do not say which letters they draw; run OCR on it first")
    if letters < _FEWEST_LETTERS_A_PAGE * len(pages):
        raise Refusal("the PDF is scanned: its pages have no text layer; run OCR on it first")
