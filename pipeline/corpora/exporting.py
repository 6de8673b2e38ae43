from collections.abc import Iterator

from django.db.models import QuerySet

from nlpgen_site.chunks import chunked
from pipeline.models import Corpus, Sentence

PAPERS_A_QUERY = 50
SENTENCE_COLUMNS = ("paper", "index", "section", "text")


def sentences_in_order(corpus: Corpus) -> Iterator[QuerySet[Sentence]]:
    """A few papers at a time, so that no query stays open while a slow download is sent."""
    ids = list(corpus.papers.order_by("pk").values_list("pk", flat=True))
    for chunk in chunked(ids, PAPERS_A_QUERY):
        yield Sentence.objects.filter(paper_id__in=chunk).order_by("paper_id", "index")


def sentence_rows(corpus: Corpus) -> Iterator[tuple[str, int, str, str]]:
    for sentences in sentences_in_order(corpus):
        yield from sentences.values_list("paper__name", "index", "section", "text")
