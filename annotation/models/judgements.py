from django.db import models
from django.db.models import Q

from annotation.models.assignments import Assignment, Participant
from annotation.models.studies import Item, Protocol
from nlpgen_site.models import Account
from pipeline.models import Sentence


class Judgement(models.Model):
    """What a person said in one seat. It never changes: a changed mind is a new revision."""

    class Source(models.TextChoices):
        BROWSER = "browser"
        WORKBOOK = "workbook"
        TABLE = "table"
        SIMULATED = "simulated"

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="judgements", db_index=False
    )
    revision = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)
    value = models.JSONField(null=True)
    """Whether the model is correct, or the independent answer. None means "cannot judge"."""
    correction = models.JSONField(null=True)
    """The right option, where a verifier rejected a choice."""
    comment = models.TextField(blank=True)
    source = models.CharField(max_length=10, choices=Source, default=Source.BROWSER)
    is_blind = models.BooleanField(default=False)
    """An independent judgement whose blindness the server enforced."""
    is_swapped = models.BooleanField(null=True)
    """Its seat's order, or for a table's row the one that the row gave. `value` ignores it."""
    submission = models.CharField(max_length=40, blank=True)
    """The browser's name for it, by which a repeat is recognised."""
    active_ms = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_a_revision"),
            models.UniqueConstraint(
                fields=["assignment"], condition=Q(is_current=True), name="one_current_judgement"
            ),
        ]

    def __str__(self) -> str:
        return str(self.value)


class SetAsideJudgement(models.Model):
    """A judgement whose seat was taken away. It is kept as a record, and enters no figure."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="set_aside")
    protocol = models.CharField(max_length=12, choices=Protocol)
    module = models.CharField(max_length=60)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    value = models.JSONField(null=True)
    correction = models.JSONField(null=True)
    comment = models.TextField(blank=True)
    reason = models.TextField()
    judged_at = models.DateTimeField()
    was_current = models.BooleanField(default=True)
    """It was its seat's latest revision."""
    source = models.CharField(max_length=10, choices=Judgement.Source, blank=True)
    """Empty where it was not recorded."""

    def __str__(self) -> str:
        return str(self.value)


class Ruling(models.Model):
    """A PI's answer for an item; the latest stands. It changes no agreement figure."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings")
    answer = models.JSONField()
    note = models.TextField(blank=True)
    by = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.answer)
