"""Finds unfinished work in the database and hands it on. Nothing else dispatches work."""

import logging
import time
from collections.abc import Callable
from typing import NoReturn

from django.conf import settings
from django.db import close_old_connections, connections
from django.utils.module_loading import import_string

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Task
from nlpgen_site.service.outages import outage_of, raise_if_interrupted
from nlpgen_site.service.tidying import tidy

logger = logging.getLogger(__name__)
Dispatch = Callable[[Task], None]

SECONDS_BETWEEN_SWEEPS = 0.25
SECONDS_AFTER_A_FAILURE = 2
SECONDS_BETWEEN_TIDYINGS = 3600


def sweep(queues: list[str], dispatch: Dispatch) -> None:
    for source in settings.WORK_SOURCES:
        for task in import_string(source)():
            if task.queue in queues:
                dispatch(task)


def sweep_forever(queues: list[str], dispatch: Dispatch) -> NoReturn:
    next_tidying = time.monotonic()
    while True:
        try:
            sweep(queues, dispatch)
            if "jobs" in queues and time.monotonic() >= next_tidying:
                next_tidying = time.monotonic() + SECONDS_BETWEEN_TIDYINGS
                tidy()
        except Exception as error:
            _recover("The sweep", error)
        time.sleep(SECONDS_BETWEEN_SWEEPS)


def perform(task: Task) -> None:
    """A task that fails is still unfinished, so a later sweep finds it again."""
    try:
        close_old_connections()
        import_string(task.function)(task.id)
    except Exception as error:
        _recover(f"{task.function}({task.id})", error)


def _recover(what: str, error: Exception) -> None:
    raise_if_interrupted(error)
    if cause := str(error) if isinstance(error, Refusal) else outage_of(error):
        logger.warning("%s is waiting. %s", what, cause)
    else:
        logger.exception("%s failed, and will be tried again.", what)
    connections.close_all()
    time.sleep(SECONDS_AFTER_A_FAILURE)
