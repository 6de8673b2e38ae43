from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import start_job
from pipeline.corpora.counts import section_counts
from pipeline.corpora.jobs import keywords_job
from pipeline.corpora.sectioning import change_keywords, checked_keyword, unmatched_headings
from pipeline.corpora.summary import counted
from pipeline.corpora.target import is_busy
from pipeline.models import Corpus
from pipeline.text.sections import KEYWORDS
from pipeline.views.corpora.forms import KeywordForm

MOST_PAPERS_WITHOUT_A_JOB = 1_000


@pi_only
def sections(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    if word := request.POST.get("remove"):
        return _change(request, corpus, word, None)
    form = KeywordForm(request.POST or None, initial={"keyword": request.GET.get("keyword", "")})
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            return _change(request, corpus, given["keyword"], given["section"])
    usual = {word: named for word, named in KEYWORDS.items() if word not in corpus.keywords}
    rows = [
        {
            "name": section,
            "count": count,
            "usual": [word for word, named in usual.items() if named == section],
            "added": sorted(word for word, named in corpus.keywords.items() if named == section),
        }
        for section, count in section_counts(corpus).items()
    ]
    context = {"corpus": corpus, "form": form, "rows": rows, "headings": unmatched_headings(corpus)}
    return render(request, "corpora/sections.html", context)


def _change(request: HttpRequest, corpus: Corpus, word: str, section: str | None) -> HttpResponse:
    changes, by = {checked_keyword(word, section): section}, account_of(request)
    if is_busy(corpus.name) or corpus.papers.count() > MOST_PAPERS_WITHOUT_A_JOB:
        arguments = {"corpus": corpus.name, "changes": changes, "by_id": by.pk}
        return redirect(start_job(f"Sort “{corpus}” into sections", keywords_job, by, **arguments))
    moved = change_keywords(corpus, changes, by)
    messages.success(request, f"{counted(moved, 'sentence')} changed section.")
    return redirect("corpus_sections", corpus.pk)
