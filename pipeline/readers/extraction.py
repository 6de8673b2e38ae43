"""From a Document to its numbered sentences."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from pipeline.readers.document import Document
from pipeline.text.cleaning import clean
from pipeline.text.coverage import coverage_fault
from pipeline.text.hyphens import HyphenMender
from pipeline.text.mending import join_cut_paragraphs, tidy_spacing
from pipeline.text.sections import OTHER, sections_of
from pipeline.text.sentences import split_sentences

LONGEST_ABSTRACT = 40


@dataclass(slots=True)
class ExtractedSentence:
    index: int
    part: int
    """Its heading's place in the outline."""
    paragraph: int
    """Its paragraph's place in the paper."""
    text: str


@dataclass
class Extraction:
    sentences: list[ExtractedSentence]
    outline: list[list[str]]
    """For each part, its heading's ancestors and then the heading."""
    quarantine_reason: str = ""


def extract(document: Document) -> Extraction:
    raw = [[text for text in map(clean, part.paragraphs) if text] for part in document.parts]
    outline = [[clean(heading) for heading in part.headings] for part in document.parts]
    sentences: list[ExtractedSentence] = []
    paragraphs = (
        (part, text)
        for part, texts in enumerate(_mended(raw) if document.from_print else raw)
        for text in texts
    )
    for paragraph, (part, text) in enumerate(paragraphs):
        for sentence in split_sentences(text):
            sentences.append(ExtractedSentence(len(sentences), part, paragraph, sentence))

    introduction = [n for n, found in enumerate(sections_of(outline)) if found == "introduction"]
    fault = coverage_fault(
        [text for n in introduction for text in raw[n]]
        + [clean(text) for n in introduction for text in document.parts[n].unread],
        (sentence.text for sentence in sentences if sentence.part in introduction),
    )
    return Extraction(sentences, outline, fault)


def doubt_about_sections(extraction: Extraction, keywords: Mapping[str, str]) -> str:
    """What suggests that a paper's headings were missed, or "" if nothing does."""
    if not any(extraction.outline):
        return "has no headings, so runs take every sentence."
    sections = sections_of(extraction.outline, keywords)
    sizes = Counter(sections[sentence.part] for sentence in extraction.sentences)
    if set(sizes) == {OTHER}:
        return "has no heading with a section keyword, so a run by section takes none of it."
    if sizes["abstract"] > LONGEST_ABSTRACT:
        return f"has an abstract of {sizes['abstract']:,} sentences. Was a heading missed?"
    return ""


def _mended(parts: list[list[str]]) -> list[list[str]]:
    joined = [join_cut_paragraphs(paragraphs) for paragraphs in parts]
    hyphens = HyphenMender(text for paragraphs in joined for text in paragraphs)
    return [[tidy_spacing(hyphens.mend(text)) for text in paragraphs] for paragraphs in joined]
