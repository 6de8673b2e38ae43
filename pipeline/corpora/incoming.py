"""Papers and sentences as a table gives them, before they are stored."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from nlpgen_site.errors import Refusal
from pipeline.runs.results import Votes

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
