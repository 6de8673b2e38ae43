from collections.abc import Iterator, Mapping, Sequence

from django.db.models import QuerySet

from nlpgen_site.chunks import chunked
from pipeline.corpora.standalone import holds_loose_texts
from pipeline.models import Corpus, Sentence
from pipeline.readers.tables.cells import column_key
from pipeline.schemes.columns import field_column

PAPERS_A_QUERY, TEXTS_A_QUERY = 50, 900
SENTENCE_COLUMNS = ("paper", "index", "section", "text")


def sentences_in_order(corpus: Corpus) -> Iterator[QuerySet[Sentence]]:
    """A few papers at a time, so that no query stays open while a slow download is sent."""
    ids = list(corpus.papers.order_by("pk").values_list("pk", flat=True))
    for chunk in chunked(ids, TEXTS_A_QUERY if holds_loose_texts(corpus) else PAPERS_A_QUERY):
        yield Sentence.objects.filter(paper_id__in=chunk).order_by("paper_id", "index")


def sentence_rows(corpus: Corpus) -> Iterator[tuple[str, int, str, str]]:
    """Without fields or covariates."""
    for sentences in sentences_in_order(corpus):
        yield from sentences.values_list("paper__name", "index", "section", "text")


class OwnColumns:
    """A corpus's fields and covariates, which follow the columns that every table has."""

    VALUES = ("fields", "paper__covariates")

    def __init__(self, corpus: Corpus, captions: Mapping[str, str], taken: Sequence[str]) -> None:
        """`captions` is by field name. A heading that is `taken` says what it is in brackets."""
        is_the_text = list(captions.values()) == ["text"]
        self._fields = [] if is_the_text else list(captions)
        self._covariates = [h for h in corpus.covariates if h not in captions.values()]
        keys = set(map(column_key, taken))
        self.headings = [
            *(
                field_column(c) if c in taken else c
                for c in map(captions.__getitem__, self._fields)
            ),
            *(f"{h} (covariate)" if column_key(h) in keys else h for h in self._covariates),
        ]

    def cells(self, fields: dict[str, str] | None, covariates: dict[str, str] | None) -> list[str]:
        return [
            *((fields or {}).get(name, "") for name in self._fields),
            *((covariates or {}).get(heading, "") for heading in self._covariates),
        ]


def sentence_table(corpus: Corpus) -> tuple[list[str], Iterator[list[object]]]:
    """The header and the rows, with any fields and covariates."""
    first = Sentence.objects.filter(paper__in=corpus.papers.order_by("pk")[:1]).first()
    names = (first and first.fields) or {}
    own = OwnColumns(corpus, {name: name for name in names}, SENTENCE_COLUMNS)
    rows = (
        [*usual, *own.cells(fields, covariates)]
        for sentences in sentences_in_order(corpus)
        for *usual, fields, covariates in sentences.values_list(
            "paper__name", "index", "section", "text", *own.VALUES
        )
    )
    return [*SENTENCE_COLUMNS, *own.headings], rows
