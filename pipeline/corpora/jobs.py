"""The long work that the corpus pages start."""

from django.urls import reverse

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.lookup import named
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.sectioning import change_keywords, set_section
from pipeline.models import Corpus, Paper


def keywords_job(
    progress: Progress, corpus: str, changes: dict[str, str | None], by_id: int
) -> Outcome:
    target = named(Corpus, corpus)
    moved = change_keywords(target, changes, starter(by_id), progress)
    back = reverse("corpus_sections", args=[target.pk])
    return Outcome(f"{counted(moved, 'sentence')} changed section.", back, "Back to the sections")


def section_job(
    progress: Progress, paper_id: int, key: str, section: str | None, by_id: int
) -> Outcome:
    if not (paper := Paper.objects.filter(pk=paper_id).first()):
        raise Refusal("The paper has been deleted.")
    moved = set_section(paper, key, section, starter(by_id), progress)
    said = f"{counted(moved, 'sentence')} changed section."
    return Outcome(said, paper.get_absolute_url(), "Back to the paper")
