"""Texts that stand alone, such as tweets. Each is stored as a paper of one sentence."""

from typing import TYPE_CHECKING

from pipeline.models import Corpus, Sentence

if TYPE_CHECKING:
    pass

PAPERS_LOOKED_AT = 50
TABLE_FORMAT = "table"


def holds_loose_texts(corpus: Corpus) -> bool:
    """It decides only how pages speak of the corpus, so its first and last papers are enough."""
    papers = corpus.papers.order_by("pk").values_list("pk", "format", "has_headings")
    ends = {*papers[:PAPERS_LOOKED_AT], *papers.reverse()[:PAPERS_LOOKED_AT]}
    if {(format, has_headings) for _, format, has_headings in ends} != {(TABLE_FORMAT, False)}:
        return False
    return not Sentence.objects.filter(paper__in=[pk for pk, *_ in ends], index__gt=0).exists()
