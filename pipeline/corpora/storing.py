"""Writes papers and sentences. A paper is stored whole or not at all, in a short transaction."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from django.db import transaction

from pipeline.bulk import insert_rows
from pipeline.corpora.incoming import IncomingPaper
from pipeline.corpora.known import KnownPaper
from pipeline.models import Corpus, Paper, Section, Sentence
from pipeline.text.sections import section_of

if TYPE_CHECKING:
    from pipeline.text.extraction import ExtractedSentence

TABLE_FORMAT = "table"


class NewSentence(NamedTuple):
    place: int
    section: str
    part: int
    paragraph: int
    text: str


def store_paper(paper: Paper, sentences: Sequence["ExtractedSentence"]) -> None:
    sections = [section_of(headings, paper.corpus.keywords) for headings in paper.outline]
    new = [NewSentence(s.index, sections[s.part], s.part, s.paragraph, s.text) for s in sentences]
    with transaction.atomic():
        paper.save()
        _insert({paper.pk: new})


def store_from_table(
    corpus: Corpus, papers: Sequence[IncomingPaper], known: Mapping[str, KnownPaper]
) -> dict[str, int]:
    """Stores the papers and sentences that are not yet known, and gives each paper's id."""

    @cache
    def section_named(heading: str) -> str:
        if heading.casefold() in Section.values:
            return heading.casefold()
        return section_of([heading], corpus.keywords)

    ids = {name: paper.pk for name, paper in known.items()}
    new_papers, new_sentences, outlines = [], {}, {}
    for paper in papers:
        stored = known.get(paper.name) or KnownPaper(0, [])
        sections = [section_named(sentence.heading) for sentence in paper.sentences]
        outline, new_sentences[paper.name] = _placed(paper, sections, stored)
        if paper.name not in known:
            new_papers.append(
                Paper(
                    corpus_id=corpus.pk,
                    name=paper.name,
                    format=TABLE_FORMAT,
                    outline=outline,
                    has_headings=any(sentence.heading for sentence in paper.sentences),
                )
            )
        elif outline != stored.outline:
            outlines[stored.pk] = outline
    if any(new_sentences.values()):
        with transaction.atomic():
            ids |= {paper.name: paper.pk for paper in Paper.objects.bulk_create(new_papers)}
            for pk, outline in outlines.items():
                Paper.objects.filter(pk=pk).update(outline=outline)
            _insert({ids[name]: sentences for name, sentences in new_sentences.items()})
    return ids


def _placed(
    paper: IncomingPaper, sections: list[str], stored: KnownPaper
) -> tuple[list[list[str]], list[NewSentence]]:
    """Each change of heading starts a part, but a sentence joins a stored neighbour's section."""
    outline, indices = list(stored.outline), sorted(stored.sentences)
    new: list[NewSentence] = []
    heading, part = None, 0
    for sentence, section in zip(paper.sentences, sections, strict=True):
        if sentence.index in stored.sentences:
            heading = None
            continue
        gap = bisect(indices, sentence.index)
        neighbours = [stored.sentences[index] for index in indices[max(0, gap - 1) : gap + 1]]
        if joined := [neighbour.part for neighbour in neighbours if neighbour.section == section]:
            heading, part = None, joined[0]
        elif sentence.heading.casefold() != heading:
            heading, part = sentence.heading.casefold(), len(outline)
            outline.append([] if heading in ("", Section.OTHER) else [sentence.heading])
        new.append(NewSentence(sentence.index, section, part, part, sentence.text))
    return outline, new


def _insert(sentences_by_paper: Mapping[int, Sequence[NewSentence]]) -> None:
    insert_rows(
        Sentence,
        ("paper_id", "index", "section", "part", "paragraph", "text"),
        [(pk, *fields) for pk, sentences in sentences_by_paper.items() for fields in sentences],
    )
