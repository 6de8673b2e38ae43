"""Papers that are coming in, what the corpus has of them, and storing each whole or not at all."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING, NamedTuple

from django.db import transaction

from nlpgen_site.errors import Refusal
from nlpgen_site.names import checked_name
from pipeline.bulk import insert_rows
from pipeline.corpora.standalone import TABLE_FORMAT
from pipeline.models import Corpus, Paper, Section, Sentence
from pipeline.readers.tables.cells import shortened
from pipeline.schemes.voting import Votes
from pipeline.text.sections import section_of

if TYPE_CHECKING:
    from pipeline.readers.extraction import ExtractedSentence

LONGEST_PAPER_NAME = 400
LONGEST_SENTENCE = 100_000
MOST_SENTENCES_A_PAPER = 100_000
SENTENCES_A_TRANSACTION = 2_000


@dataclass(slots=True)
class IncomingSentence:
    row: int
    index: int
    heading: str
    """A section's name, a heading, or nothing."""
    text: str
    votes: Callable[[], Votes] = dict
    """Fetched when needed, as a long paper's reasoning need not fit in memory."""
    fields: str | None = None
    """As JSON."""


@dataclass(slots=True)
class IncomingPaper:
    name: str
    origin: str
    sentences: list[IncomingSentence]
    """In order of index."""

    def refuse(self, sentence: IncomingSentence, message: str) -> Refusal:
        return Refusal(f"{self.origin}, row {sentence.row}: {message}")


def in_batches(papers: Iterable[IncomingPaper]) -> Iterator[list[IncomingPaper]]:
    """Whole papers, few enough that storing them keeps no annotator waiting."""
    batch: list[IncomingPaper] = []
    size = 0
    for paper in papers:
        batch.append(paper)
        size += len(paper.sentences) + 2
        if size >= SENTENCES_A_TRANSACTION:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class KnownSentence(NamedTuple):
    pk: int
    part: int
    section: str
    text: str


@dataclass
class KnownPaper:
    pk: int
    outline: list[list[str]]
    sentences: dict[int, KnownSentence] = field(default_factory=dict)
    """By index."""

    def difference(self, index: int, text: str) -> str:
        """How `text` differs from the stored sentence at `index`, if there is one and it does."""
        stored = self.sentences[index].text if index in self.sentences else text
        if stored == text or stored.split() == text.split():
            return ""
        same = takewhile(bool, map(eq, stored, text))
        start = max(0, sum(same) - 40)
        was, now = (shortened("…" * bool(start) + each[start:]) for each in (stored, text))
        return f"sentence {index} is {was} in the corpus, but {now} here"


def known_papers(corpus: Corpus, names: Iterable[str]) -> dict[str, KnownPaper]:
    if corpus.pk is None:
        return {}
    papers = Paper.objects.filter(corpus=corpus, name__in=list(names))
    by_name = {
        name: KnownPaper(pk, outline)
        for pk, name, outline in papers.values_list("pk", "name", "outline")
    }
    by_pk = {paper.pk: paper for paper in by_name.values()}
    sentences = Sentence.objects.filter(paper_id__in=list(by_pk))
    for paper, index, *fields in sentences.values_list("paper_id", "index", *KnownSentence._fields):
        by_pk[paper].sentences[index] = KnownSentence(*fields)
    return by_name


class NewSentence(NamedTuple):
    place: int
    section: str
    part: int
    paragraph: int
    text: str
    fields: str | None = None


def store_paper(paper: Paper, sentences: Sequence["ExtractedSentence"]) -> None:
    sections = paper.sections_by_part(paper.corpus.keywords)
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
        new.append(NewSentence(sentence.index, section, part, part, sentence.text, sentence.fields))
    return outline, new


def _insert(sentences_by_paper: Mapping[int, Sequence[NewSentence]]) -> None:
    insert_rows(
        Sentence,
        ("paper_id", "index", "section", "part", "paragraph", "text", "fields"),
        [(pk, *fields) for pk, sentences in sentences_by_paper.items() for fields in sentences],
    )


def importable(name: str) -> Corpus:
    """A new corpus comes unsaved, so that a refusal or a dry run leaves none behind."""
    name = checked_name(name, "corpus")
    corpus = Corpus.objects.filter(name=name).first() or Corpus(name=name)
    if corpus.is_archived:
        raise Refusal(f"The corpus “{name}” is archived. Restore it, or choose another name.")
    return corpus
