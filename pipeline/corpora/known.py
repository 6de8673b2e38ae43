"""What a corpus already holds of the papers that are coming in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from pipeline.models import Corpus, Paper, Sentence
from pipeline.readers.tables.cells import shortened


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
