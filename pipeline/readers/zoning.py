"""Teufel's argumentative zoning corpus, whose sentences come split and labelled."""

import re
from dataclasses import dataclass
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers.document import ZONING_FORMAT, Document, Part
from pipeline.readers.extraction import ExtractedSentence, Extraction
from pipeline.readers.identifiers import year_in
from pipeline.readers.markup import Element, parse_xml, text_of
from pipeline.text.cleaning import clean

# The corpus blanks out formulas and cross-references, and some citations.
_PLACEHOLDERS = {"EQN": "EQN", "CREF": "CREF", "REF": "CITATION"}


@dataclass
class ZonedPaper:
    document: Document
    extraction: Extraction
    zones: list[str]
    """Each sentence's AZ attribute, or "" where it has none."""


def read_zoned_paper(path: Path) -> ZonedPaper:
    # Over half of the files are not well-formed, as attributes are repeated or run together.
    content = re.sub(rb"(?<=\w')(?=[A-Z]+=')", b" ", path.read_bytes())
    paper = parse_xml(content, recover=True, name=path.name)
    if paper.tag != "PAPER":
        raise Refusal(f"{path.name} is not a paper of the zoning corpus")
    for element in paper.iter(*_PLACEHOLDERS):
        element.text = element.text if text_of(element) else _PLACEHOLDERS[element.tag]

    parts: list[Part] = []
    sentences: list[ExtractedSentence] = []
    zones: list[str] = []
    paragraph, parent = -1, None
    for element in paper.iter("A-S", "S"):
        text, headings = clean(text_of(element, {"S", "A-S"})), _headings(element)
        if not text:
            continue
        if not parts or parts[-1].headings != headings:
            parts.append(Part(headings, []))
        if element.getparent() is not parent or not parts[-1].paragraphs:
            paragraph, parent = paragraph + 1, element.getparent()
            parts[-1].paragraphs.append(text)
        else:
            parts[-1].paragraphs[-1] += f" {text}"
        sentences.append(ExtractedSentence(len(sentences), len(parts) - 1, paragraph, text))
        zones.append(element.get("AZ", ""))

    document = Document(
        path.stem,
        ZONING_FORMAT,
        title=clean(text_of(paper.find("METADATA/TITLE"))),
        parts=parts,
        venue=text_of(paper.find("METADATA/APPEARED/CONFERENCE")),
        year=year_in(text_of(paper.find("METADATA/APPEARED/YEAR"))),
    )
    return ZonedPaper(document, Extraction(sentences, [list(p.headings) for p in parts]), zones)


def _headings(sentence: Element) -> tuple[str, ...]:
    if sentence.tag == "A-S":
        return ("Abstract",)
    headings = (clean(text_of(div.find("HEADER"))) for div in sentence.iterancestors("DIV"))
    return tuple(filter(None, headings))[::-1]
