"""From a PDF's pages to the paper: its title, and its prose under its headings."""

import re

from nlpgen_site.errors import Refusal
from pipeline.readers.document import Document, Part
from pipeline.readers.identifiers import note_identifiers
from pipeline.readers.outline import Outline, is_reference_heading
from pipeline.readers.pdf.blocks import Block, blocks_of
from pipeline.readers.pdf.body import Body, body_of
from pipeline.readers.pdf.columns import columns_of
from pipeline.readers.pdf.front import clear_article_info, without_front_matter
from pipeline.readers.pdf.headings import mark_bookmarks
from pipeline.readers.pdf.letters import UNKNOWN_GLYPH
from pipeline.readers.pdf.lines import Page
from pipeline.readers.pdf.losses import prose_left_out, scanned_pages, unread_glyphs
from pipeline.readers.pdf.margins import clear_margins
from pipeline.readers.pdf.nesting import Nesting
from pipeline.readers.pdf.pages import Pdf, open_pdf
from pipeline.readers.pdf.paragraphs import breaks_words, paragraphs_of, run_on, with_hyphens_kept
from pipeline.readers.pdf.sections import Section, sections_in
from pipeline.readers.pdf.title import title_of

_OWN_ID = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|\bdoi:? ?)10\.\S+", re.I)
_CUT_WORD = re.compile(r"(?<=[a-z])- (?!and |or )(?=[a-z])")
_FEWEST_LETTERS_A_PAGE = 40


def document_of(content: bytes, name: str) -> Document:
    pdf = open_pdf(content)
    document = Document(name, "pdf", from_print=True)
    for line in pdf.pages[0].lines if len(pdf.pages) > 1 else []:
        if found := _OWN_ID.search(line.text):
            note_identifiers(document, found[0])
    printed = [line.text for page in pdf.pages[:3] for line in page.lines]
    blocks, body = blocks_in(pdf)
    document.title = title_of(blocks, body, pdf.title, printed)
    sections = sections_in(without_front_matter(blocks, body), body)
    document.parts = _parts_of(sections, document.title)
    document.warnings = [
        *unread_glyphs(sections),
        *scanned_pages(pdf.pages, sections),
        *prose_left_out(blocks, sections, body),
    ]
    return document


def blocks_in(pdf: Pdf) -> tuple[list[Block], Body]:
    clear_margins(pdf.pages)
    _check_text_layer(pdf.pages)
    for page in pdf.pages[:2]:
        clear_article_info(page)
    pages = [columns_of(page.lines) for page in pdf.pages]
    mark_bookmarks((column for page in pages for column in page), pdf.bookmarks)
    body = body_of(pages)
    blocks = [
        block
        for number, page in enumerate(pages)
        for column in page
        for block in blocks_of(column, number, body)
    ]
    return blocks, body


def _parts_of(sections: list[Section], title: str) -> list[Part]:
    # Some styles repeat the title over the introduction, or call all the paper its main text.
    no_headings = {title.casefold(), "main", "main text"}
    sections = [Section(None, s.prose) if s.name.casefold() in no_headings else s for s in sections]
    outline, nesting = Outline(), Nesting(sections)
    is_hyphenated = breaks_words([block for section in sections for block in section.prose])
    for section in sections:
        if section.heading:
            name = run_on(section.heading.lines)
            name = with_hyphens_kept(_CUT_WORD.sub("", name) if is_hyphenated else name)
            outline.heading_at(nesting.depth_of(section.heading), name.rstrip(".:"))
        else:
            outline.close()
        if not is_reference_heading(section.name):
            for paragraph in paragraphs_of(section.prose):
                outline.paragraph(paragraph if is_hyphenated else with_hyphens_kept(paragraph))
    return outline.parts


def _check_text_layer(pages: list[Page]) -> None:
    lines = [line for page in pages for line in page.lines]
    letters = sum(line.fonts.total() for line in lines)
    if sum(line.text.count(UNKNOWN_GLYPH) for line in lines) > letters:
        raise Refusal("the PDF's fonts do not say which letters they draw; run OCR on it first")
    if letters < _FEWEST_LETTERS_A_PAGE * len(pages):
        raise Refusal("the PDF is scanned: its pages have no text layer; run OCR on it first")
