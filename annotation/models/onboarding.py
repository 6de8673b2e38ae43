from django.db import models

from annotation.models.assignments import Participant
from annotation.models.studies import Study


class ConsentText(models.Model):
    """One version of what annotators agree to. The latest must be accepted before any item."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consent_texts")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_consent")]

    def __str__(self) -> str:
        return f"version {self.version}"


class Acceptance(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="acceptances")
    consent = models.ForeignKey(ConsentText, models.CASCADE, related_name="acceptances")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "consent"], name="one_acceptance")
        ]

    def __str__(self) -> str:
        return f"{self.participant} accepted {self.consent}"


class PracticeItem(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="practice_items")
    module = models.CharField(max_length=60)
    inputs = models.JSONField()
    answer = models.JSONField()
    explanation = models.TextField()
    is_model_labelled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"practice for {self.module}"

    @property
    def text(self) -> str:
        scheme = self.study.scheme
        return scheme.whole_text(scheme.module(self.module), self.inputs)


class PracticeAnswer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="practice_answers")
    item = models.ForeignKey(PracticeItem, models.CASCADE, related_name="answers")
    attempt = models.PositiveIntegerField(default=1)
    value = models.JSONField()
    is_right = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "item", "attempt"], name="one_try")
        ]

    def __str__(self) -> str:
        return str(self.value)


class PracticeAttempt(models.Model):
    """A finished go at a module's practice. It outlasts the items and the study's settings."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="practice_attempts")
    module = models.CharField(max_length=60)
    size = models.PositiveIntegerField()
    right = models.PositiveIntegerField()
    pass_mark = models.PositiveSmallIntegerField(null=True)
    """The percentage that was asked for at the time."""

    def __str__(self) -> str:
        return f"{self.right} of {self.size}"

    @property
    def is_passed(self) -> bool:
        return 100 * self.right >= (self.pass_mark or 0) * self.size
