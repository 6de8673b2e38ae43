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
