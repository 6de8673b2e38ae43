"""Runs as the queue's workers see them."""

import logging
import time

from django.db.models import Exists, OuterRef, QuerySet

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Task
from nlpgen_site.service.outages import outage_of
from pipeline.models import Chunk, Run
from pipeline.runs.claims import free_chunks, held_chunks, release_dead_claims
from pipeline.runs.labelling import halt, take_shift

TURN_SECONDS = 120
"""How long a worker stays with one run while another has no worker at all."""

logger = logging.getLogger(__name__)


def waiting_runs() -> list[Task]:
    """The runs that one more worker could help with."""
    release_dead_claims()
    has_free = Exists(free_chunks().filter(run=OuterRef("pk")))
    needs_plan = ~Exists(Chunk.objects.filter(run=OuterRef("pk")))
    waiting = _queued().filter(has_free | needs_plan).order_by("pk").values_list("pk", flat=True)
    return [Task("runs", "pipeline.runs.dispatch.take_turn", run_id) for run_id in waiting]


def take_turn(run_id: int) -> None:
    row = _queued().filter(pk=run_id)
    if (run := row.first()) is None:
        return
    started = time.monotonic()

    def carry_on() -> bool:
        # With other settings, such as a new address, the next turn starts afresh.
        now = row.values_list("settings", "hold_up").first()
        if now is None or now[0] != run.settings:
            return False
        has_had_turn = now[1] or time.monotonic() - started > TURN_SECONDS
        return not (has_had_turn and _is_another_neglected(run))

    try:
        take_shift(run, carry_on)
    except Refusal:
        return  # The run has paused itself, and says why.
    except Exception as error:
        if outage_of(error):
            raise  # The sweep brings the run back once the trouble is over.
        logger.exception("The run %s met an unexpected error", run_id)
        halt(run, f"It met an unexpected {type(error).__name__}. The worker’s log says more.")


def _queued() -> QuerySet[Run]:
    return Run.objects.filter(state=Run.State.RUNNING, is_queued=True)


def _is_another_neglected(run: Run) -> bool:
    others = _queued().exclude(pk=run.pk)
    return others.filter(~Exists(held_chunks().filter(run=OuterRef("pk")))).exists()
