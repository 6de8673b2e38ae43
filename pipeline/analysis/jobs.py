"""The long work that the analysis and metadata pages start."""

from dataclasses import asdict

from django.urls import reverse

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, jobs_of, start_job, starter
from nlpgen_site.models import Account, Job
from nlpgen_site.progress import Progress
from pipeline.analysis.cache import current_findings
from pipeline.analysis.chart_files import picture
from pipeline.analysis.citations.fetching import NO_IDS, fetch_citations
from pipeline.analysis.context import Context
from pipeline.analysis.pages.topics import TOPICS
from pipeline.analysis.tracks.inferring import described, infer_tracks
from pipeline.models import Corpus, Run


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


def job_for(run: Run, by: Account) -> Job:
    """The job that is working them out, or has failed to. It is started if there is none."""
    jobs = jobs_of(analysis_job).filter(arguments__run_id=run.pk)
    last = jobs.order_by("pk").last()
    if last and not last.is_finished:
        return last
    if last and last.state == Job.State.FAILED and last.arguments["revision"] == run.revision:
        return last
    return start_job(f"Analyse “{run}”", analysis_job, by, run_id=run.pk, revision=run.revision)


def analysis_job(progress: Progress, run_id: int, revision: int) -> Outcome:
    if not (run := Run.objects.filter(pk=run_id).first()):
        raise Refusal("The run has been deleted.")
    context = Context(run, current_findings(run, progress))
    plots = [plot for topic in TOPICS.values() for plot in topic.page(context).plots]
    for done, plot in enumerate(plots):
        progress(done, len(plots), "Drawing the charts")
        picture(context, plot)
    return Outcome("The analysis is ready.", reverse("run_analysis", args=[run.pk]), "Open it")
