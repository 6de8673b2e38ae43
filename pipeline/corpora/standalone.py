"""Texts that stand alone, such as tweets. Each is stored as a paper of one sentence."""

from pipeline.models import Corpus
from pipeline.models.corpora import PAPERS_LOOKED_AT, TABLE_FORMAT

__all__ = ["PAPERS_LOOKED_AT", "TABLE_FORMAT", "holds_loose_texts"]


def holds_loose_texts(corpus: Corpus) -> bool:
    """As it is now, where `corpus.holds_texts` keeps its first answer."""
    return Corpus(pk=corpus.pk).holds_texts
