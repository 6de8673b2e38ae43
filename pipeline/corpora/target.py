"""The corpus that an import goes into."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from nlpgen_site.errors import Refusal
from nlpgen_site.names import checked_name
from nlpgen_site.progress import Progress, silent
from pipeline.models import Corpus


def importable(name: str) -> Corpus:
    """A new corpus comes unsaved, so that a refusal or a dry run leaves none behind."""
    name = checked_name(name, "corpus")
    corpus = Corpus.objects.filter(name=name).first() or Corpus(name=name)
    if corpus.is_archived:
        raise Refusal(f"The corpus “{name}” is archived. Restore it, or choose another name.")
    return corpus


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
