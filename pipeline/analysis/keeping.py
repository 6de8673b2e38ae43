"""A run's findings are worked out once, and kept until the run or its metadata changes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, start_job
from nlpgen_site.models import Account, Job
from nlpgen_site.progress import Progress, silent
from pipeline.analysis.analysing import analyse
from pipeline.analysis.findings import Findings
from pipeline.models import Run

LAYOUT = 1
"""Raise it when the findings or the charts change, so that those kept are not used."""
SECONDS_KEPT = 90 * 24 * 3600
WHILE_RUNNING = timedelta(minutes=5)
"""A large run changes every second while it labels, so its findings may be this old."""
MOST_SENTENCES_WITHOUT_A_JOB = 20_000
MOST_PAPERS_WITHOUT_A_JOB = 300


@dataclass(frozen=True)
class Kept:
    findings: Findings
    revision: int
    made_at: datetime


def kept_findings(run: Run) -> Kept | None:
    kept = cache.get(cache_key(run, "findings"))
    if kept is None or kept.revision >= run.revision:
        return kept
    is_recent = run.state == Run.State.RUNNING and timezone.now() - kept.made_at < WHILE_RUNNING
    return kept if is_recent and not is_small(run) else None


def current_findings(run: Run, progress: Progress = silent) -> Kept:
    if kept := kept_findings(run):
        return kept
    kept = Kept(analyse(run, progress), run.revision, timezone.now())
    cache.set(cache_key(run, "findings"), kept, SECONDS_KEPT)
    return kept


def is_small(run: Run) -> bool:
    """Whether a page can wait for its findings."""
    return (
        not run.results.values("run")[MOST_SENTENCES_WITHOUT_A_JOB:].exists()
        and run.corpus.papers.count() <= MOST_PAPERS_WITHOUT_A_JOB
    )


def job_for(run: Run, by: Account) -> Job:
    """The job that is working them out, or has failed to. It is started if there is none."""
    jobs = Job.objects.filter(work=f"{__name__}.analysis_job", arguments__run_id=run.pk)
    last = jobs.order_by("pk").last()
    if last and not last.is_finished:
        return last
    if last and last.state == Job.State.FAILED and last.arguments["revision"] == run.revision:
        return last
    return start_job(f"Analyse “{run}”", analysis_job, by, run_id=run.pk, revision=run.revision)


def analysis_job(progress: Progress, run_id: int, revision: int) -> Outcome:
    from pipeline.analysis.exhibits.context import Context
    from pipeline.analysis.exhibits.pictures import picture
    from pipeline.analysis.exhibits.topics import TOPICS

    if not (run := Run.objects.filter(pk=run_id).first()):
        raise Refusal("The run has been deleted.")
    context = Context(run, current_findings(run, progress))
    plots = [plot for topic in TOPICS.values() for plot in topic.page(context).plots]
    for done, plot in enumerate(plots):
        progress(done, len(plots), "Drawing the charts")
        picture(context, plot)
    return Outcome("The analysis is ready.", reverse("run_analysis", args=[run.pk]), "Open it")


def cache_key(run: Run, part: str) -> str:
    return f"analysis:{LAYOUT}:{run.pk}:{run.created_at.timestamp()}:{part}"
