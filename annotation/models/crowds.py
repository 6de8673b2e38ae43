import secrets

from django.db import models
from django.urls import reverse

from annotation.models.assignments import Participant
from annotation.models.studies import Protocol, Study


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def new_code() -> str:
    return secrets.token_hex(4).upper()


class Crowd(models.Model):
    """One link, by which anyone who holds it may take a share of a study's seats."""

    class State(models.TextChoices):
        OFF = "off"
        OPEN = "open"
        PAUSED = "paused"

    study = models.ForeignKey(Study, models.CASCADE, related_name="crowds", db_index=False)
    protocol = models.CharField(max_length=12, choices=Protocol)
    secret = models.CharField(max_length=40, default=new_secret, unique=True)
    state = models.CharField(max_length=6, choices=State, default=State.OFF)
    description = models.TextField(blank=True)
    modules = models.JSONField(default=list)
    items = models.PositiveIntegerField()
    """In one person's share."""
    minutes = models.PositiveIntegerField()
    """How long people are told that a share takes."""
    time_limit = models.PositiveIntegerField()
    """In minutes from joining."""
    most_people = models.PositiveIntegerField()
    practice_tries = models.PositiveSmallIntegerField(default=2)
    reward = models.DecimalField(max_digits=8, decimal_places=2, default=0)
    """What the platform pays for a finished share, which no bonus pays again."""
    completed_code = models.CharField(max_length=40, default=new_code)
    declined_code = models.CharField(max_length=40, default=new_code)
    failed_code = models.CharField(max_length=40, default=new_code)
    full_code = models.CharField(max_length=40, default=new_code)
    planned = models.JSONField(default=list)
    """The next few shares. They reserve nothing, and each is checked as it is dealt."""
    planned_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "protocol"], name="one_crowd")]

    def __str__(self) -> str:
        return f"the {self.protocol} crowd"

    def get_absolute_url(self) -> str:
        return reverse("crowd_setup", args=[self.study_id, self.protocol])

    @property
    def path(self) -> str:
        return reverse("crowd_link", args=[self.secret])


class Worker(models.Model):
    """A participant who came by a crowd's link."""

    class Stop(models.TextChoices):
        DECLINED = "declined"
        FAILED = "failed"

    participant = models.OneToOneField(
        Participant, models.CASCADE, primary_key=True, related_name="worker"
    )
    crowd = models.ForeignKey(Crowd, models.CASCADE, related_name="workers")
    session_digest = models.CharField(max_length=64, blank=True)
    """Of the SESSION_ID with which they joined. Empty if there was none."""
    is_from_prolific = models.BooleanField(default=False)
    joined_at = models.DateTimeField()
    deadline = models.DateTimeField()
    is_past_deadline = models.BooleanField(default=False)
    """Whatever was unfinished by then has gone back to the pool."""
    stop = models.CharField(max_length=8, choices=Stop, blank=True)
    bonus_listed = models.DecimalField(max_digits=10, decimal_places=2, default=0)
    """On the list that was last downloaded, until that is recorded as paid."""
    bonus_paid = models.DecimalField(max_digits=10, decimal_places=2, default=0)

    def __str__(self) -> str:
        return str(self.participant)

    def get_absolute_url(self) -> str:
        return reverse("crowd_share", args=[self.pk])
