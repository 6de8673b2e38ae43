"""Changes to one corpus take turns."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from nlpgen_site.progress import Progress, silent


@contextmanager
def turn_at(corpus_name: str, progress: Progress = silent) -> Iterator[None]:
    """Changes to one corpus take turns, as each checks what is there before it writes."""
    lock = _lock(corpus_name)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress(0, None, "Waiting for another import into this corpus")
    try:
        yield
    finally:
        lock.release()


def is_busy(corpus_name: str) -> bool:
    try:
        with _lock(corpus_name).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _lock(corpus_name: str) -> BaseFileLock:
    key = hashlib.sha256(corpus_name.strip().encode(errors="replace")).hexdigest()[:16]
    return FileLock(settings.HOME / "locks" / f"corpus-{key}.lock")
