"""Reads a paper from a PDF that has a text layer."""

import re

from nlpgen_site.errors import Refusal
from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers
from pipeline.readers.outline import Outline, is_reference_heading, is_usual_heading, split_number
from pipeline.readers.pdf.blocks import Block, Body, blocks_of, body_of, is_prose
from pipeline.readers.pdf.columns import columns_of
from pipeline.readers.pdf.front import title_of, without_front_matter
from pipeline.readers.pdf.lines import Page
from pipeline.readers.pdf.margins import clear_margins
from pipeline.readers.pdf.pages import UNKNOWN_GLYPH, read_pages
from pipeline.readers.pdf.paragraphs import paragraphs_of

_NOT_ABSTRACT = re.compile(
    r"(?:key ?words?|index terms|ccs concepts|acm reference|©|copyright)", re.I
)
_OWN_ID = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|\bdoi:? ?)10\.\S+", re.I)
_APPENDIX = re.compile(r"[A-H]\.? [A-Z]|Appendi|APPENDI")
_FEWEST_LETTERS_A_PAGE = 40


def read_pdf(content: bytes, name: str) -> Document:
    pages = read_pages(content)
    document = Document(name, "pdf", from_print=True)
    for line in pages[0].lines if len(pages) > 1 else []:
        if found := _OWN_ID.search(line.text):
            note_identifiers(document, found[0])
    clear_margins(pages)
    _check_text_layer(pages)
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
    for heading, contents in _sections(without_front_matter(blocks, body), body):
        if heading == "Abstract":
            outline.abstract(_paragraphs(contents))
        elif not is_reference_heading(heading):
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


def _sections(blocks: list[Block], body: Body) -> list[tuple[str, list[Block]]]:
    """Each heading with its prose. Footnotes and tables go, being smaller than the text."""
    sections: list[tuple[str, list[Block]]] = [("", [])]
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        heading, contents = sections[-1]
        if block.is_heading and _is_true_heading(block, following, heading, body):
            sections.append((block.text, []))
        elif heading == "Abstract":
            if _NOT_ABSTRACT.match(block.text):
                continue
            if not contents or (_same_size(block, contents[0].size) and is_prose(block, body)):
                contents.append(block)
            elif _is_running_text(block, body):
                sections.append(("", [block]))  # An introduction without a heading.
        elif _is_running_text(block, body):
            contents.append(block)
    return sections


def _same_size(block: Block, size: float) -> bool:
    return abs(block.size - size) < 0.6


def _is_running_text(block: Block, body: Body) -> bool:
    return _same_size(block, body.size) and is_prose(block, body)


def _is_true_heading(block: Block, following: Block | None, current: str, body: Body) -> bool:
    """Bold words also head tables and label figures, but no prose follows them there."""
    text = block.text
    if is_reference_heading(current):
        return bool(is_usual_heading(text) or _APPENDIX.match(text))
    if text == "Abstract" or split_number(text)[0]:
        return True
    if following is None:
        return False
    if is_usual_heading(text) and (block.size > body.size + 0.5 or is_reference_heading(text)):
        return True
    is_close = following.column is block.column and (
        following.lines[0].baseline - block.lines[-1].baseline < 3 * body.leading
    )
    is_subheading = following.is_heading and (is_usual_heading(text) or following.size < block.size)
    return is_close and (is_subheading or _is_running_text(following, body))
