"""The long work that a corpus's metadata page starts."""

from dataclasses import asdict

from django.urls import reverse

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.progress import Progress
from pipeline.analysis.citations.fetching import NO_IDS, fetch_citations
from pipeline.analysis.tracks.inferring import described, infer_tracks
from pipeline.models import Corpus


def citations_job(progress: Progress, corpus_id: int, refresh: bool, by_id: int) -> Outcome:
    by = starter(by_id)
    fetched = fetch_citations(_corpus(corpus_id), refresh=refresh, by=by, progress=progress)
    details = asdict(fetched) | {"no_ids": NO_IDS}
    return _outcome(corpus_id, str(fetched), "analysis/fetched.html", details)


def tracks_job(
    progress: Progress, corpus_id: int, model: str, dry_run: bool, by_id: int
) -> Outcome:
    by = starter(by_id)
    found = infer_tracks(_corpus(corpus_id), model, dry_run=dry_run, by=by, progress=progress)
    details = {"tracks": found.tracks}
    return _outcome(corpus_id, described(found, dry_run), "analysis/track_accuracy.html", details)


def _corpus(pk: int) -> Corpus:
    if corpus := Corpus.objects.filter(pk=pk).first():
        return corpus
    raise Refusal("The corpus has been deleted.")


def _outcome(corpus_id: int, summary: str, template: str, details: dict) -> Outcome:
    back = reverse("corpus_metadata", args=[corpus_id])
    return Outcome(summary, back, "Back to the metadata", template=template, details=details)
