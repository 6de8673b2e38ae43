from collections.abc import Sequence

from django.db.models import Q, QuerySet

from pipeline.models import Corpus, Sentence


def sentences_taken(corpus: Corpus, sections: Sequence[str]) -> QuerySet[Sentence]:
    """The sentences that a run or study over `sections` takes. With none named, it takes all."""
    sentences = Sentence.objects.filter(paper__corpus=corpus, paper__quarantine_reason="")
    if not sections:
        return sentences
    return sentences.filter(Q(section__in=sections) | Q(paper__has_headings=False))
