"""A paper's sections and sentences, and which of them a run would take."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from pipeline.corpora import quarantine
from pipeline.corpora.selection import sentences_taken
from pipeline.models import Paper, Section, Sentence
from pipeline.scheme_store import current_version, scheme_names
from pipeline.schemes.loading import DEFAULT_SCHEME
from pipeline.schemes.scheme import Scheme
from pipeline.text.sections import chosen_by_part, headings_in

FORMAT_NAMES = {
    "pdf": "PDF",
    "tei": "GROBID TEI",
    "jats": "JATS",
    "pubmed": "PubMed XML",
    "medline": "PubMed’s tagged export",
    "itg": "ITG JSON",
    "s2orc": "S2ORC",
    "science-parse": "Science Parse",
    "anthology": "ACL Anthology XML",
}
SENTENCES_A_PAGE = 1_000


@pi_only
def paper(request: HttpRequest, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper.objects.select_related("corpus"), pk=pk)
    names = scheme_names()
    chosen = request.GET.get("scheme", "")
    scheme = current_version(chosen if chosen in names else DEFAULT_SCHEME).scheme
    taken = sentences_taken(paper.corpus, scheme.sections).filter(paper=paper)
    taken_ids = set(taken.values_list("pk", flat=True))
    paginator = Paginator(paper.sentences.order_by("index"), SENTENCES_A_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    by_hand = chosen_by_part(paper.outline, paper.chosen_sections or {})
    parts = [
        _part(paper, list(sentences), taken_ids, by_hand)
        for _, sentences in groupby(page, attrgetter("part", "section"))
    ]
    context = {
        "paper": paper,
        "format": FORMAT_NAMES.get(paper.format, paper.format.capitalize()),
        "page": page,
        "parts": parts,
        "headings": _headings(paper),
        "sections": Section.choices,
        "runs": paper.corpus.runs.filter(is_archived=False).order_by("-pk"),
        "taken": len(taken_ids),
        "scheme": scheme,
        "scheme_names": names,
        "captioning": _captioning(paper) if any(sentence.fields for sentence in page) else None,
    }
    return render(request, "corpora/paper.html", context)


@pi_only
@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    quarantine.release(paper, account_of(request))
    messages.success(request, "Released. Runs that start from now on take this paper.")
    return redirect(paper)


def _captioning(paper: Paper) -> Scheme | None:
    """The scheme of the corpus's first run that knows its fields."""
    return next((run.scheme for run in paper.corpus.runs.order_by("pk") if run.scheme.fields), None)


def _headings(paper: Paper) -> list[dict[str, Any]]:
    """Those with sentences under them. Text under no heading is named by its first words."""
    firsts = paper.sentences.values("part").annotate(first=Min("index")).values("first")
    openings = dict(paper.sentences.filter(index__in=firsts).values_list("part", "text"))
    return [
        {
            "key": one.key,
            "indent": "\N{EM SPACE}" * (len(one.path) - 1),
            "name": one.path[-1] if one.path else f"No heading: {openings[one.parts.start]}",
            "chosen": (paper.chosen_sections or {}).get(one.key),
        }
        for one in headings_in(paper.outline)
        if any(part in openings for part in one.parts)
    ]


def _part(
    paper: Paper, sentences: list[Sentence], taken_ids: set[int], by_hand: dict[int, str]
) -> dict[str, Any]:
    first = sentences[0]
    headings = paper.outline[first.part] if first.part < len(paper.outline) else []
    return {
        "above": headings[:-1],
        "heading": headings[-1] if headings else "No heading",
        "section": first.section,
        "is_set_by_hand": first.part in by_hand,
        "is_taken": first.pk in taken_ids,
        "sentences": sentences,
    }
