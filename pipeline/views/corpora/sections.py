from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import start_job
from nlpgen_site.plurals import counted
from pipeline.corpora.counts import section_counts
from pipeline.corpora.jobs import keywords_job, section_job
from pipeline.corpora.locks import is_busy
from pipeline.corpora.sectioning import (
    LONGEST_KEYWORD,
    change_keywords,
    checked_keyword,
    set_section,
    unmatched_headings,
)
from pipeline.models import Corpus, Paper, Section
from pipeline.text.sections import KEYWORDS

MOST_PAPERS_WITHOUT_A_JOB = 1_000


class KeywordForm(forms.Form):
    keyword = forms.CharField(label="Headings that contain", max_length=LONGEST_KEYWORD)
    section = forms.ChoiceField(label="Count as", choices=Section.choices, initial=Section.RESULTS)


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


@pi_only
@require_POST
def set_by_hand(request: HttpRequest, pk: int) -> HttpResponse:
    paper, by = get_object_or_404(Paper, pk=pk), account_of(request)
    undone = request.POST.get("undo")
    key = undone or request.POST.get("heading", "")
    section = None if undone else request.POST.get("section", "")
    if is_busy(paper.corpus.name):
        arguments = {"paper_id": pk, "key": key, "section": section, "by_id": by.pk}
        return redirect(start_job(f"Set a section of “{paper}”", section_job, by, **arguments))
    moved = set_section(paper, key, section, by)
    messages.success(request, f"{counted(moved, 'sentence')} changed section.")
    return redirect(paper)


def _change(request: HttpRequest, corpus: Corpus, word: str, section: str | None) -> HttpResponse:
    changes, by = {checked_keyword(word, section): section}, account_of(request)
    if is_busy(corpus.name) or corpus.papers.count() > MOST_PAPERS_WITHOUT_A_JOB:
        arguments = {"corpus": corpus.name, "changes": changes, "by_id": by.pk}
        return redirect(start_job(f"Sort “{corpus}” into sections", keywords_job, by, **arguments))
    moved = change_keywords(corpus, changes, by)
    messages.success(request, f"{counted(moved, 'sentence')} changed section.")
    return redirect("corpus_sections", corpus.pk)
