from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from nlpgen_site.models.accounts import Account


class Job(models.Model):
    """Long work that a page asked for. This row is the truth; the queue only carries its id."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    title = models.TextField()
    work = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    started_by = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    claimed_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    note = models.TextField(blank=True)
    """Why it failed."""
    outcome = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def file(self) -> Path | None:
        """What it made for download, while that is kept."""
        file = (settings.HOME / self.outcome.get("file", "")).resolve()
        return file if file.is_file() and file.is_relative_to(settings.HOME.resolve()) else None
