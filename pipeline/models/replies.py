"""The bulky records. On SQLite they live in another file, so they have no foreign keys."""

from django.db import models


class Trace(models.Model):
    """Each module's reasoning and votes for one sentence of a run, compressed."""

    run_id = models.BigIntegerField()
    sentence_id = models.BigIntegerField()
    body = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run_id", "sentence_id"], name="one_trace")]

    def __str__(self) -> str:
        return f"run {self.run_id}, sentence {self.sentence_id}"


class Reply(models.Model):
    """What a model server sent back for one call. It outlives its run, so that others reuse it."""

    key = models.CharField(max_length=32)
    """A hash of the model, its settings and the prompt."""
    pass_number = models.PositiveSmallIntegerField()
    origin = models.CharField(max_length=16)
    """The token of the run that asked, whose settings say how."""
    attempt = models.PositiveIntegerField()
    status = models.PositiveSmallIntegerField()
    seconds = models.FloatField()
    body = models.BinaryField()
    """As it came, compressed."""

    class Meta:
        verbose_name_plural = "replies"
        constraints = [
            models.UniqueConstraint(
                fields=["key", "pass_number", "origin", "attempt"], name="one_reply"
            )
        ]

    def __str__(self) -> str:
        return f"{self.key}, pass {self.pass_number}"
