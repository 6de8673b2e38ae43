"""A running job's progress, which is also its sign of life.

It is kept in a cache, a folder in the home. A row would be unseen while the job holds a
transaction, and on SQLite could not even be written.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.core.cache import caches

from nlpgen_site.progress import Progress

SECONDS_BETWEEN_BEATS = 0.4
SECONDS_TO_EXPIRY = 10


@dataclass(frozen=True)
class Beat:
    done: int = 0
    total: int | None = None
    note: str = ""


def last_beat(job_id: int) -> Beat | None:
    """None if no living worker holds the job."""
    return caches["signs"].get(f"job-{job_id}")


@contextmanager
def beating(job_id: int) -> Iterator[Progress]:
    latest: tuple[int, int | None, str] = (0, None, "")

    def progress(done: int, total: int | None = None, note: str = "") -> None:
        nonlocal latest
        latest = (done, total, note)

    with kept_fresh([f"job-{job_id}"], lambda: Beat(*latest), SECONDS_BETWEEN_BEATS):
        yield progress


@contextmanager
def kept_fresh(keys: list[str], value: Callable[[], object], interval: float) -> Iterator[None]:
    """Holds a value in a cache, from which it soon expires if this process is killed."""
    finished = threading.Event()

    def refresh() -> None:
        while not finished.is_set():
            with suppress(OSError):  # The work itself reports a full disk.
                caches["signs"].set_many(dict.fromkeys(keys, value()), SECONDS_TO_EXPIRY)
            finished.wait(interval)

    thread = threading.Thread(target=refresh, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        caches["signs"].delete_many(keys)
