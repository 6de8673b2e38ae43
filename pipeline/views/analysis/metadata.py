"""The buttons that fetch a corpus's citations and infer its tracks."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import start_job
from pipeline.analysis.citations.fetching import NO_IDS
from pipeline.analysis.jobs import citations_job, tracks_job
from pipeline.analysis.tracks import embedding
from pipeline.analysis.tracks.inferring import remove_inferred_tracks
from pipeline.models import Corpus, TrackInference


class TracksForm(forms.Form):
    model = forms.CharField(
        max_length=500,
        initial=embedding.DEFAULT_MODEL,
        help_text="A name on the Hugging Face hub, or a folder on the server.",
    )


def metadata_sources(corpus: Corpus) -> dict[str, Any]:
    """What the metadata page says beside those buttons."""
    has_id = ~Q(anthology_id="", doi="", arxiv_id="")
    inference = TrackInference.objects.filter(corpus=corpus).first()
    return {
        **corpus.papers.aggregate(
            with_id=Count("pk", filter=has_id),
            to_fetch=Count("pk", filter=has_id & Q(citations=None)),
            fetched_on=Max("citations_fetched_on"),
            given_tracks=Count(
                "track", distinct=True, filter=~Q(track="") & Q(track_is_inferred=False)
            ),
            inferred=Count("pk", filter=Q(track_is_inferred=True)),
        ),
        "no_ids": NO_IDS,
        "inference": inference,
        "tracks_form": TracksForm(initial={"model": inference.model} if inference else None),
        "not_installed": "" if embedding.is_installed() else embedding.NOT_INSTALLED,
    }


@pi_only
@require_POST
def citations(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, by = get_object_or_404(Corpus, pk=pk), account_of(request)
    title, refresh = f"Fetch citations for “{corpus}”", "refresh" in request.POST
    return redirect(start_job(title, citations_job, by, corpus_id=pk, refresh=refresh, by_id=by.pk))


@pi_only
@require_POST
def tracks(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, by = get_object_or_404(Corpus, pk=pk), account_of(request)
    form = TracksForm(request.POST)
    if not form.is_valid():
        raise Refusal(f"Name a model, such as {embedding.DEFAULT_MODEL}.")
    arguments = form.cleaned_data | {"dry_run": "dry_run" in request.POST, "by_id": by.pk}
    title = f"Infer tracks for “{corpus}”"
    return redirect(start_job(title, tracks_job, by, corpus_id=pk, **arguments))


@pi_only
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    messages.success(request, remove_inferred_tracks(corpus, account_of(request)))
    return redirect("corpus_metadata", pk)
