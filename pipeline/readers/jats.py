"""JATS, as PubMed Central and most publishers give it."""

import re

from lxml import etree

from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.markup import Element, text_of
from pipeline.readers.outline import Outline

_NOT_PROSE = {
    *("fig", "fig-group", "table-wrap", "table-wrap-group", "table", "array", "boxed-text"),
    *("disp-formula", "disp-formula-group", "supplementary-material", "media", "graphic"),
    *("fn", "fn-group", "ref-list", "preformat", "code", "chem-struct-wrap", "object-id"),
    *("label", "title", "sec-meta", "annotation", "glossary", "notes"),
}
_HOLDS_PROSE = {"list", "list-item", "disp-quote", "statement", "def-list", "def-item", "def"}
# Springer Nature wraps each formula in a whole LaTeX document.
_TEX_DOCUMENT = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.S)


def read_jats(article: Element, name: str) -> Document:
    for formula in article.iterfind(".//alternatives[math]"):
        etree.strip_elements(formula, "tex-math", with_tail=False)
    for tex in article.iter("tex-math"):
        if found := _TEX_DOCUMENT.search(tex.text or ""):
            tex.text = found[1].replace("$$", "$")
    front = "front/article-meta"
    outline = Outline()
    # Typed abstracts are digests, teasers and author summaries.
    abstracts = sorted(
        article.findall(f"{front}/abstract"), key=lambda a: "abstract-type" in a.attrib
    )
    if abstracts:
        # A structured abstract's "Results" must not count as the paper's, so it stays flat.
        paragraphs = [p for p in abstracts[0].iter("p") if next(p.iterancestors("p"), None) is None]
        texts = [text_of(p, _NOT_PROSE) for p in paragraphs or abstracts[:1]]
        outline.abstract([text for text in texts if not text.startswith("DOI:")])
    for body in article.iterfind("body"):
        _read_section(body, outline, 0)

    years = (year_in(year.text) for year in article.iterfind(f"{front}/pub-date/year"))
    document = Document(
        name,
        "jats",
        title=text_of(article.find(f"{front}/title-group/article-title"), {"xref", "fn"}),
        parts=outline.parts,
        venue=text_of(article.find("front/journal-meta//journal-title")),
        year=min(filter(None, years), default=None),
        licence=_licence(article.find(f"{front}//license")),
    )
    for identifier in article.iterfind(f"{front}/article-id"):
        note_identifiers(document, f"{identifier.get('pub-id-type')} {text_of(identifier)}")
    return document


def _licence(element: Element | None) -> str:
    if element is None:
        return ""
    return element.get("{http://www.w3.org/1999/xlink}href") or text_of(element)


def _read_section(section: Element, outline: Outline, depth: int) -> None:
    outline.unread(section.text or "")
    for child in section:
        if child.tag == "sec":
            outline.heading_at(depth + 1, text_of(child.find("title")))
            _read_section(child, outline, depth + 1)
            outline.close(depth + 1)
        elif child.tag in ("p", "term", "attrib"):
            outline.paragraph(text_of(child, _NOT_PROSE))
        elif child.tag in _HOLDS_PROSE:
            _read_section(child, outline, depth)
        elif child.tag not in _NOT_PROSE:
            outline.unread(text_of(child))
        outline.unread(child.tail or "")
