import secrets
from typing import Self

from django.db import models
from django.urls import reverse

from annotation.models.studies import Item, Protocol, Study
from nlpgen_site.models import Account

PREVIEW = 0
"""The number of a PI who is trying a crowd's share. Real participants count from 1."""


class Participants(models.QuerySet["Participant"]):
    def real(self) -> Self:
        """Without a PI's preview, which no count, list or figure may show."""
        return self.exclude(number=PREVIEW)


class Participant(models.Model):
    """One person's standing in one study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    account = models.ForeignKey(Account, models.PROTECT, related_name="participations")
    number = models.PositiveIntegerField()
    """Gives the pseudonym in exports."""
    exclusion_reason = models.TextField(blank=True)
    """While there is one, this person's judgements enter no figure."""
    has_left = models.BooleanField(default=False)
    seats_given_up = models.PositiveIntegerField(default=0)
    """How many seats their leaving freed."""
    active_ms = models.BigIntegerField(default=0)
    """Time spent working in the browser, without idle gaps."""
    active_at = models.DateTimeField(null=True)
    """When they opened the page that they are reading. None on the judging screen."""
    began_at = models.DateTimeField(null=True)

    objects = Participants.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "account"], name="one_participant"),
            models.UniqueConstraint(fields=["study", "number"], name="one_pseudonym"),
        ]

    def __str__(self) -> str:
        return self.account.username

    @property
    def pseudonym(self) -> str:
        return f"A{self.number}"

    @property
    def is_preview(self) -> bool:
        return self.number == PREVIEW

    @property
    def is_excluded(self) -> bool:
        return bool(self.exclusion_reason)


class Batch(models.Model):
    """One person's items for one module under one protocol."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="batches")
    protocol = models.CharField(max_length=12, choices=Protocol)
    module = models.CharField(max_length=60)
    round = models.PositiveSmallIntegerField(default=1)
    """Later rounds repeat items to measure stability, and enter no other figure."""
    # Kept in step with the assignments, so that judging never counts rows.
    size = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    opened_at = models.DateTimeField(null=True)
    """When its items first reached the annotator."""
    was_opened_in_browser = models.BooleanField(default=False)
    """Until then practice comes first, whatever has gone out in a workbook."""
    handed_in_at = models.DateTimeField(null=True)
    was_reopened = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "protocol", "module", "round"], name="one_batch"
            )
        ]

    def __str__(self) -> str:
        return f"{self.module}, {self.protocol}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def study(self) -> Study:
        return self.participant.study


def new_key() -> str:
    return secrets.token_hex(8)


class Assignment(models.Model):
    """One seat of one item, held by one batch."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="assignments", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    # The batch's protocol and round again, so that the database can guard the seat.
    protocol = models.CharField(max_length=12, choices=Protocol)
    round = models.PositiveSmallIntegerField(default=1)
    seat = models.PositiveIntegerField()
    position = models.PositiveIntegerField()
    """Its place in the batch, from 0 with no gaps."""
    key = models.CharField(max_length=16, default=new_key, unique=True)
    """All that a browser or workbook knows it by. A row id would give away the stratum."""
    is_answered = models.BooleanField(default=False)
    is_flagged = models.BooleanField(default=False)
    is_swapped = models.BooleanField(null=True)
    """Whether it shows two compared fields the other way round. None where no order is drawn."""
    is_handed_in = models.BooleanField(default=False, db_default=False)
    """It was handed in before its batch got more items, so only reopening lets it change."""
    is_lapsed = models.BooleanField(default=False, db_default=False)
    """Its place has gone back to the pool, so an answer to it is kept but enters no figure."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "protocol", "round", "seat"], name="one_a_seat"
            ),
            models.UniqueConstraint(fields=["batch", "item"], name="one_seat_a_person"),
        ]
        indexes = [
            models.Index(fields=["batch", "position"]),
            models.Index(fields=["batch", "is_answered", "position"]),
        ]

    def __str__(self) -> str:
        return self.key


class Exposure(models.Model):
    """This person was sent a model's answer about this sentence, so cannot judge it blind."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="+", db_index=False)
    fingerprint = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account", "fingerprint"], name="one_exposure")
        ]

    def __str__(self) -> str:
        return f"account {self.account_id}, sentence {self.fingerprint}"
