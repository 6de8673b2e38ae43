"""A running job's progress, which is also its sign of life.

It is kept in the cache, a folder in the home. A row would be unseen while the job holds a
transaction, and on SQLite could not even be written.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.core.cache import cache

from nlpgen_site.progress import Progress

SECONDS_BETWEEN_BEATS = 0.4
SECONDS_TO_EXPIRY = 15


@dataclass(frozen=True)
class Beat:
    done: int = 0
    total: int | None = None
    note: str = ""


def last_beat(job_id: int) -> Beat | None:
    """None if no living worker holds the job."""
    return cache.get(_key(job_id))


@contextmanager
def beating(job_id: int) -> Iterator[Progress]:
    latest: tuple[int, int | None, str] = (0, None, "")
    finished = threading.Event()

    def progress(done: int, total: int | None = None, note: str = "") -> None:
        nonlocal latest
        latest = (done, total, note)

    def beat() -> None:
        while not finished.is_set():
            with suppress(OSError):  # The job itself reports a full disk.
                cache.set(_key(job_id), Beat(*latest), SECONDS_TO_EXPIRY)
            finished.wait(SECONDS_BETWEEN_BEATS)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        finished.set()
        thread.join()
        cache.delete(_key(job_id))


def _key(job_id: int) -> str:
    return f"job-{job_id}"
