"""A run's papers, and the reader."""

from bisect import bisect_left
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.adjudication.judged_items import judged_in
from nlpgen_site.access import pi_only
from pipeline.browsing.colouring import colouring_of, colourings
from pipeline.browsing.paper import legend_of, name_counts, paper_lines, parts_of, watched_in
from pipeline.browsing.paper_list import papers_of, shelved
from pipeline.models import Paper, Run

PAPERS_A_PAGE = 50
SENTENCES_A_PAGE = 1_000


@pi_only
def papers(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("corpus"), pk=pk)
    words = request.GET.get("q", "").replace("\0", "").strip()[:200]
    page = Paginator(papers_of(run, words), PAPERS_A_PAGE).get_page(request.GET.get("page"))
    context = {"run": run, "words": words, "page": page, "rows": shelved(run, list(page))}
    return render(request, "browsing/papers.html", context)


@pi_only
def read(request: HttpRequest, pk: int, paper: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("corpus"), pk=pk)
    context = reading(request, run, get_object_or_404(run.corpus.papers, pk=paper))
    return render(request, "browsing/paper.html", context)


def reading(request: HttpRequest, run: Run, paper: Paper) -> dict[str, Any]:
    """`?sentence=` selects one by its index, on whichever page it is."""
    colouring = colouring_of(run.scheme, request.GET.get("colour", ""))
    lines, number = paper_lines(run, paper, colouring), request.GET.get("page")
    selected = request.GET.get("sentence", "")
    if number is None and selected.isdecimal() and len(selected) < 10:
        place = bisect_left([line.sentence.index for line in lines], int(selected))
        number = str(place // SENTENCES_A_PAGE + 1)
    page = Paginator(lines, SENTENCES_A_PAGE).get_page(number)
    return {
        "run": run,
        "paper": paper,
        "page": page,
        "parts": parts_of(paper, list(page)),
        "taken": sum(line.result is not None for line in lines),
        "colouring": colouring,
        "colourings": colourings(run.scheme),
        "legend": legend_of(name_counts(lines), colouring),
        "watched": watched_in(lines, run.scheme),
        "judged": judged_in(run, paper),
    }
