"""Labelling a run, in a command or as a worker's job. Any number may do so at once."""

import time
from collections.abc import Callable

from django.db.models import F

from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from nlpgen_site.service.outages import outlast
from pipeline.models import Run
from pipeline.runs.claims import Holder, free_chunks, release_dead_claims
from pipeline.runs.engines import labeller_for
from pipeline.runs.pace import pace_of
from pipeline.runs.planning import plan
from pipeline.runs.reporting import explained
from pipeline.runs.results import completed
from pipeline.runs.spending import reason_to_stop
from pipeline.runs.status import status_of
from pipeline.runs.worker import RunWorker

SECONDS_BETWEEN_LOOKS = 0.5
MOST_FAILURES_AT_FIRST = 100


def work_on(run: Run, progress: Progress = silent) -> None:
    """Labels in this process until the run is done, paused or cancelled, and refreshes `run`."""
    row = Run.objects.filter(pk=run.pk)

    def is_running() -> bool:
        if not row.exists():
            raise Refusal(f"The run “{run.name}” was deleted.")
        run.refresh_from_db()
        pace = pace_of(run.pace)
        rate = f"{pace.calls_a_second:,.1f} calls a second" if pace and run.calls else ""
        progress(run.done, run.total, run.hold_up or rate)
        return run.state == Run.State.RUNNING

    def label() -> None:
        while is_running():
            if not take_shift(run, is_running) and is_running():
                time.sleep(SECONDS_BETWEEN_LOOKS)

    outlast(label)


def take_shift(run: Run, carry_on: Callable[[], bool]) -> bool:
    """Labels while chunks are free and `carry_on` agrees. Says whether there were any."""
    release_dead_claims()
    plan(run)
    if not free_chunks().filter(run=run).exists() or not _may_spend(run):
        return False
    holder, has_hope = Holder(run), _hope_for(run)
    try:
        worker = RunWorker(run, labeller_for(run), holder)
        worker.work(lambda: _may_spend(run) and has_hope() and carry_on())
    except Refusal as refusal:
        halt(run, str(refusal))
        raise
    finally:
        holder.leave()
    plan(run)
    return True


def _may_spend(run: Run) -> bool:
    """Pauses a run that has reached its cost limit. Other workers' calls count too."""
    now = Run.objects.filter(pk=run.pk).first() if run.settings.get("cost_limit") else None
    if reason := now and reason_to_stop(now):
        halt(run, reason)
    return not reason


def _hope_for(run: Run) -> Callable[[], bool]:
    """Pauses a run in which everything fails, as a model's failed calls are paid for too.

    It counts from now, so a resume gets as far again.
    """
    if run.engine != Run.Engine.LLM or completed(run).exists():
        return lambda: True
    enough = run.results.count() + MOST_FAILURES_AT_FIRST
    far = Run.objects.filter(pk=run.pk, done__gte=enough, done__lt=F("total"))

    def has_hope() -> bool:
        if not far.exists() or completed(run).exists():
            return True
        advice = map(explained, status_of(run).failures[:1])
        halt(run, " ".join([f"Every {run.corpus.nouns.sentence} so far has failed.", *advice]))
        return False

    return has_hope


def halt(run: Run, reason: str) -> None:
    """Pauses a run that cannot go on until somebody mends something."""
    running = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING)
    running.update(state=Run.State.PAUSED, hold_up=reason)
