"""GROBID's TEI."""

import re

from pipeline.readers.document import Document
from pipeline.readers.floats import is_float
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.markup import Element, text_of
from pipeline.readers.outline import Outline
from pipeline.readers.repairs import repaired
from pipeline.text.sections import section_of

_NOT_PROSE = {"figure", "table", "note", "formula", "listBibl", "fw", "pb", "graphic"}
_INSIDE_PROSE = _NOT_PROSE - {"formula"}
_BARE_NUMBERS = re.compile(r"[\d,–−\- ]+")


def read_tei(root: Element, name: str) -> Document:
    _unmark_footnotes(root)
    outline = Outline()
    outline.abstract([text_of(p) for p in root.iterfind("teiHeader/profileDesc/abstract//p")])
    if not outline.parts:
        outline.abstract([text_of(root.find("teiHeader/profileDesc/abstract"))])
    for body in root.iterfind("text/body"):
        _read_division(body, outline)

    source = "teiHeader/fileDesc/sourceDesc/biblStruct"
    published = root.find(f"{source}/monogr/imprint/date")
    document = Document(
        name,
        "tei",
        title=text_of(root.find("teiHeader/fileDesc/titleStmt/title")),
        parts=repaired(outline.parts),
        year=None if published is None else year_in(published.get("when") or published.text),
        licence=text_of(root.find("teiHeader/fileDesc/publicationStmt/availability/licence")),
        from_print=True,
    )
    for identifier in root.iterfind(f"{source}//idno"):
        note_identifiers(document, f"{identifier.get('type')} {text_of(identifier)}")
    return document


def _unmark_footnotes(root: Element) -> None:
    """Where a paper cites in another way, a bare number is a footnote that GROBID mistook."""
    citations = root.findall("text/body//ref[@type='bibr']")
    bare = [ref for ref in citations if _BARE_NUMBERS.fullmatch(ref.text or "")]
    if 2 * len(bare) < len(citations):
        for ref in bare:
            del ref.attrib["type"]


def _read_division(division: Element, outline: Outline) -> None:
    outline.unread(division.text or "")
    for child in division:
        if child.tag == "head":
            if not is_float(heading := text_of(child)):
                outline.heading(heading, child.get("n", ""))
        elif child.tag in ("div", "list"):
            # GROBID gives no head to text that resumes after a figure, nor to a stray appendix.
            if child.tag == "div" and not text_of(child.find("head")) and _has_concluded(outline):
                outline.close()
            _read_division(child, outline)
        elif child.tag in ("p", "item", "quote", "ab", "ref"):
            outline.paragraph(text_of(child, _INSIDE_PROSE))
        elif child.tag not in _NOT_PROSE:
            outline.unread(text_of(child))
        outline.unread(child.tail or "")


def _has_concluded(outline: Outline) -> bool:
    return bool(outline.parts) and section_of(outline.parts[-1].headings) == "conclusion"
