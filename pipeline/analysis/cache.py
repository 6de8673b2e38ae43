"""A run's findings are worked out once, and kept until the run or its metadata changes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.cache import cache
from django.utils import timezone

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


def cache_key(run: Run, part: str) -> str:
    return f"analysis:{LAYOUT}:{run.pk}:{run.created_at.timestamp()}:{part}"
