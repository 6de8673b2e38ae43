"""The list of corpora, and each one's own pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.jobs import start_job
from pipeline.corpora.counts import section_counts
from pipeline.corpora.exporting import sentence_table
from pipeline.deleting import check_unused, deletion_job, set_archived
from pipeline.models import Corpus, Sentence
from pipeline.tables import csv_response

PAPERS_A_PAGE = 50


@pi_only
def corpora(request: HttpRequest) -> HttpResponse:
    listed = Corpus.objects.filter(draft=None, trials_of=None).annotate(
        size=Count("papers"),
        quarantined=Count("papers", filter=Q(papers__quarantine_reason__gt="")),
    )
    everything = list(listed.prefetch_related("runs").order_by("-pk"))
    context = {
        "corpora": [corpus for corpus in everything if not corpus.is_archived],
        "archived": [corpus for corpus in everything if corpus.is_archived],
    }
    return render(request, "corpora/list.html", context)


@pi_only
def corpus(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    papers = corpus.papers.defer("outline").order_by("pk")
    quarantined = papers.exclude(quarantine_reason="")
    warned = papers.exclude(missing_sections__isnull=True, reading_warnings__isnull=True)
    only = next((name for name in ("quarantined", "warnings") if name in request.GET), "")
    shown = {"quarantined": quarantined, "warnings": warned}.get(only, papers)
    search = request.GET.get("q", "").replace("\0", "").strip()
    for word in search.split()[:10]:
        shown = shown.filter(
            Q(name__icontains=word) | Q(title__icontains=word) | Q(venue__icontains=word)
        )
    page = Paginator(shown, PAPERS_A_PAGE).get_page(request.GET.get("page"))
    sentences = Sentence.objects.filter(paper__in=list(page))
    sizes = dict(sentences.values_list("paper").annotate(Count("pk")))
    openings = dict(sentences.filter(index=0, paper__title="").values_list("paper", "text"))
    sections = section_counts(corpus)
    context = {
        "corpus": corpus,
        "page": page,
        "rows": [(paper, sizes.get(paper.pk, 0), openings.get(paper.pk, "")) for paper in page],
        "search": search,
        "only": only,
        "paper_count": papers.count(),
        "quarantined_count": quarantined.count(),
        "warned_count": warned.count(),
        "sections": sections,
        "sentence_count": sum(sections.values()),
        "runs": corpus.runs.select_related("scheme_version").filter(is_archived=False),
    }
    return render(request, "corpora/corpus.html", context)


@pi_only
def sentences(request: HttpRequest, pk: int) -> HttpResponseBase:
    corpus = get_object_or_404(Corpus, pk=pk)
    return csv_response(f"{corpus}-sentences.csv", *sentence_table(corpus))


@pi_only
def manage(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "corpora/manage.html", {"corpus": get_object_or_404(Corpus, pk=pk)})


@pi_only
@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    set_archived(corpus, "restore" not in request.POST, account_of(request))
    messages.success(request, f"{'Archived' if corpus.is_archived else 'Restored'} “{corpus}”.")
    return redirect("corpora" if corpus.is_archived else corpus)


@pi_only
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, by = get_object_or_404(Corpus, pk=pk), account_of(request)
    check_unused(corpus)
    return redirect(start_job(f"Delete “{corpus}”", deletion_job, by, corpus_id=pk, by_id=by.pk))
