from django.core.cache import cache
from django.db.models import Count, Max

from pipeline.models import Corpus, Section, Sentence


def section_counts(corpus: Corpus) -> dict[str, int]:
    """Millions of sentences take seconds to count, so the answer is kept while it holds."""
    newest = Sentence.objects.aggregate(newest=Max("pk"))["newest"]
    state = (corpus.created_at, corpus.papers.count(), corpus.keywords, corpus.revision, newest)
    kept_for, counts = cache.get(f"sections:{corpus.pk}", (None, {}))
    if kept_for != state:
        sentences = Sentence.objects.filter(paper__corpus=corpus)
        counts = dict(sentences.values_list("section").annotate(Count("pk")))
        cache.set(f"sections:{corpus.pk}", (state, counts), timeout=3600)
    return {section: counts.get(section, 0) for section in Section.values}
