from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models

from nlpgen_site.names import folded


class Account(AbstractUser):
    """A PI, who sees everything, or an annotator, who sees their own batches."""

    is_pi = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    is_crowd = models.BooleanField(default=False, db_default=False)
    """It came by a study's link, which is its only way in."""
    crowd_id = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001
    """What they are known by on Prolific or in their class. Erasure removes it."""
    folded_name = models.TextField(db_index=True, default="", editable=False)
    """What a typed name is looked up by. Not unique: older databases may hold A1 beside a1."""

    proven: Sequence[int] = ()
    """A crowd account's participations that this session may open. Anyone can type an id at
    another study's link, so being signed in to the account opens none."""

    class Meta(AbstractUser.Meta):
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(is_crowd=True, is_pi=True), name="no_pi_from_a_crowd"
            )
        ]

    def save(self, **options: Any) -> None:
        self.folded_name = folded(self.username)
        if "username" in (options.get("update_fields") or ()):
            options["update_fields"] = [*options["update_fields"], "folded_name"]
        super().save(**options)

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()


class SignInLink(models.Model):
    """An invitation or reset link. Only its digest is kept, so a copy of the database has none."""

    account = models.OneToOneField(Account, models.CASCADE, related_name="link")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    asks_for_password = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"Link for {self.account}"


class SignInAttempt(models.Model):
    """A recent attempt that has not succeeded. What was typed may be a password, so is digested."""

    name_digest = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Attempt at {self.at}"
