"""Carries tasks through RQ. Redis holds only their ids, so losing it loses nothing."""

import logging
import time
import uuid
from contextlib import suppress
from itertools import count
from types import FrameType

import django_rq
from django.conf import settings
from redis import AuthenticationError, Redis, RedisError
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.worker import SimpleWorker, WorkerStatus

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Task
from nlpgen_site.service.signals import ignore_signals, interrupt_on_signals
from nlpgen_site.service.sweep import perform

REDIS_AWAY = "Redis cannot be reached. Check that it is running, and check REDIS_URL."
NO_TIMEOUT = -1

logger = logging.getLogger(__name__)


def redis_answers(url: str) -> bool:
    try:
        return _ping(url)
    except (RedisError, ValueError):
        return False


def _ping(url: str) -> bool:
    with Redis.from_url(url, socket_timeout=2, socket_connect_timeout=2) as redis:
        return bool(redis.ping())


def _wait_for_redis() -> None:
    for tries in count():
        try:
            _ping(settings.REDIS_URL)
            return
        except (AuthenticationError, ValueError):
            raise Refusal("REDIS_URL is malformed, or its password is wrong.") from None
        except RedisError:
            if tries % 60 == 0:
                logger.warning("Waiting for the queue. %s", REDIS_AWAY)
            time.sleep(1)


def enqueue(task: Task) -> None:
    """Keeps one copy queued. If it is taken and work remains, the next goes to another worker."""
    queue = django_rq.get_queue(task.queue, commit_mode="auto")
    name = f"{task.function.replace('.', '_')}-{task.id}-"
    try:
        if not any(queued.startswith(name) for queued in queue.get_job_ids()):
            queue.enqueue(
                perform_queued,
                args=(task.queue, task.function, task.id),
                job_id=name + uuid.uuid4().hex,
                job_timeout=NO_TIMEOUT,
                result_ttl=0,
                failure_ttl=60,
            )
    except RedisError:
        raise Refusal(REDIS_AWAY) from None


def perform_queued(queue: str, function: str, task_id: int) -> None:
    with suppress(KeyboardInterrupt):  # The worker is stopping, and RQ would log a traceback.
        perform(Task(queue, function, task_id))


class Worker(SimpleWorker):
    """It does not fork, so spaCy is loaded once and macOS is safe."""

    max_connection_wait_time = 2.0
    is_stopping = False

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        """RQ would finish the task first, and a run can last a month."""
        ignore_signals()
        self.is_stopping = self._stop_requested = True
        raise KeyboardInterrupt if self.get_state() == WorkerStatus.BUSY else StopRequested


def work(queue_names: list[str]) -> None:
    """Performs tasks until SIGINT or SIGTERM, through any outage of Redis."""
    _wait_for_redis()
    queues = [django_rq.get_queue(name) for name in queue_names]
    while True:
        worker = Worker(queues, connection=queues[0].connection, serializer=JSONSerializer)
        with suppress(RedisError, StopRequested):
            worker.work(logging_level="WARNING")
        if worker.is_stopping:
            return
        interrupt_on_signals()
        time.sleep(1)
