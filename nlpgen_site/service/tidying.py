"""Removes what is no longer needed. The sweep calls it every hour."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from nlpgen_site.models import Job
from nlpgen_site.uploads import discard_uploads_before

KEPT_FOR = timedelta(days=7)


def tidy() -> None:
    cutoff = timezone.now() - KEPT_FOR
    finished = Job.objects.filter(state__in=(Job.State.DONE, Job.State.FAILED))
    for job in finished.filter(created_at__lt=cutoff):
        if file := job.file:
            if file.stat().st_mtime >= cutoff.timestamp():
                continue  # It waited, or was tried again. Without its job, the file would stay.
            _discard_download(file)
        job.delete()
    discard_uploads_before(cutoff)
    SessionStore.clear_expired()


def _discard_download(file: Path) -> None:
    file.unlink()
    if file.parent != settings.HOME and not any(file.parent.iterdir()):
        file.parent.rmdir()
