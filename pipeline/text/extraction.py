"""From a Document to its numbered sentences."""

from dataclasses import dataclass

from pipeline.readers.document import Document
from pipeline.text.cleaning import clean
from pipeline.text.coverage import coverage_fault
from pipeline.text.hyphens import HyphenMender
from pipeline.text.mending import join_cut_paragraphs, tidy_spacing
from pipeline.text.sections import section_of
from pipeline.text.sentences import split_sentences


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

    introduction = [n for n, path in enumerate(outline) if section_of(path) == "introduction"]
    fault = coverage_fault(
        [text for n in introduction for text in raw[n]]
        + [clean(text) for n in introduction for text in document.parts[n].unread],
        (sentence.text for sentence in sentences if sentence.part in introduction),
    )
    return Extraction(sentences, outline, fault)


def _mended(parts: list[list[str]]) -> list[list[str]]:
    joined = [join_cut_paragraphs(paragraphs) for paragraphs in parts]
    hyphens = HyphenMender(text for paragraphs in joined for text in paragraphs)
    return [[tidy_spacing(hyphens.mend(text)) for text in paragraphs] for paragraphs in joined]
