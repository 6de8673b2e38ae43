"""The long work that the corpus pages start."""

from django.urls import reverse

from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.lookup import named
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.sectioning import change_keywords
from pipeline.models import Corpus


def keywords_job(
    progress: Progress, corpus: str, changes: dict[str, str | None], by_id: int
) -> Outcome:
    target = named(Corpus, corpus)
    moved = change_keywords(target, changes, starter(by_id), progress)
    back = reverse("corpus_sections", args=[target.pk])
    return Outcome(f"{counted(moved, 'sentence')} changed section.", back, "Back to the sections")
