"""Who is labelling which chunk.

A claim expires unless it is renewed. Its holder also keeps a file locked, which the system unlocks
the moment the process dies, so that a resume from the same home need not wait for the expiry.
"""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from pipeline.models import Chunk, Run
from pipeline.models.runs import new_token

CLAIM = timedelta(seconds=60)


class Holder:
    def __init__(self, run: Run) -> None:
        self._run, self._retries = run, run.retries
        self._name = new_token()
        self._lock = FileLock(_lock_path(self._name))
        self._lock.acquire()
        self._held = Chunk.objects.filter(holder=self._name)

    def claim(self, count: int) -> list[Chunk]:
        # Its own claims expire while it waits for the database, and are still being labelled.
        free = free_chunks().filter(run=self._run).exclude(holder=self._name)
        # An engine that started before a retry would answer it from the stored failures.
        offered = free.filter(run__retries=self._retries).order_by("pk")
        while wanted := list(offered.values_list("pk", flat=True)[:count]):
            until = timezone.now() + CLAIM
            if free.filter(pk__in=wanted).update(holder=self._name, claimed_until=until):
                return list(self._held.filter(pk__in=wanted).order_by("pk"))
        return []

    def renew(self) -> int:
        """Gives the number of chunks that are still this holder's."""
        return self._held.update(claimed_until=timezone.now() + CLAIM)

    def finish(self, chunk_ids: list[int]) -> None:
        self._held.filter(pk__in=chunk_ids).delete()

    def leave(self) -> None:
        try:
            _release(self._name)
        finally:
            self._lock.release()


def free_chunks() -> QuerySet[Chunk]:
    return Chunk.objects.filter(Q(holder="") | Q(claimed_until__lt=timezone.now()))


def held_chunks() -> QuerySet[Chunk]:
    return Chunk.objects.filter(holder__gt="", claimed_until__gte=timezone.now())


def release_dead_claims() -> None:
    for name in list(held_chunks().values_list("holder", flat=True).distinct()):
        if _lock_path(name).exists():
            try:
                with FileLock(_lock_path(name), timeout=0):
                    _release(name)
            except Timeout:
                continue


def _release(name: str) -> None:
    Chunk.objects.filter(holder=name).update(holder="", claimed_until=None)
    _lock_path(name).unlink(missing_ok=True)


def _lock_path(name: str) -> Path:
    return settings.HOME / "claims" / f"{name}.lock"
