from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from annotation.views.browsing.search_form import SearchForm
from nlpgen_site.access import pi_only
from pipeline.browsing.colouring import colouring_of
from pipeline.browsing.sentences import lines_of
from pipeline.models import Run
from pipeline.runs.exporting import chosen_label_rows, label_header
from pipeline.runs.jobs import file_stem
from pipeline.tables import csv_response

SENTENCES_A_PAGE = 50


@pi_only
def sentences(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("corpus"), pk=pk)
    return _page(request, run, SearchForm(request.GET, run))


@pi_only
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    run = get_object_or_404(Run, pk=pk)
    form = SearchForm(request.GET, run)
    if form.search is None:
        return _page(request, run, form)
    rows = chosen_label_rows(run, form.search.sentence_ids(run))
    return csv_response(f"{file_stem(run)}-sentences.csv", label_header(run), rows)


@pi_only
def count(request: HttpRequest, pk: int) -> HttpResponse:
    """Counting a common word reads every sentence, so the page does not wait for it."""
    run = get_object_or_404(Run, pk=pk)
    search = SearchForm(request.GET, run).search
    if search is None:
        raise Http404
    return HttpResponse(f"{search.results(run).count():,} found")


def _page(request: HttpRequest, run: Run, form: SearchForm) -> HttpResponse:
    context = {"run": run, "form": form, "search": form.search}
    if form.search is None:
        return render(request, "browsing/search.html", context, status=400)
    ids, has_more = form.search.listed(run)
    page = Paginator(ids, SENTENCES_A_PAGE).get_page(request.GET.get("page"))
    lines = lines_of(run, list(page), colouring_of(run.scheme))
    return render(
        request,
        "browsing/search.html",
        context | {"page": page, "lines": lines, "has_more": has_more},
    )
