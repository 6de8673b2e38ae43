from functools import lru_cache

from django.db import models
from django.urls import reverse

from pipeline.schemes.copies import true_summary
from pipeline.schemes.scheme import Scheme


class SchemeVersion(models.Model):
    """A scheme exactly as a run or study used it. It never changes; an edit is a new version."""

    name = models.CharField(max_length=60)
    version = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, unique=True)
    # Text, because PostgreSQL's JSON would reorder the conditions of a path.
    definition = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    chosen_at = models.DateTimeField(null=True)
    """When a PI last made it current. One that merely came with an imported run displaces none."""

    class Meta:
        constraints = [models.UniqueConstraint("name", "version", name="one_scheme_a_version")]

    def __str__(self) -> str:
        return f"{self.name} (version {self.version})"

    def get_absolute_url(self) -> str:
        return f"{reverse('scheme', args=[self.name])}?version={self.version}"

    @property
    def scheme(self) -> Scheme:
        return scheme_with(self.digest)

    @property
    def summary(self) -> str:
        return true_summary(self.scheme)

    @property
    def editable(self) -> Scheme:
        """What an edit or a download starts from. The first release stored untrue summaries."""
        return self.scheme.model_copy(update={"summary": self.summary})


@lru_cache(maxsize=64)
def scheme_with(digest: str) -> Scheme:
    """Parsed once a process, so that a busy page need not even fetch the definition."""
    definition = SchemeVersion.objects.values_list("definition", flat=True).get(digest=digest)
    return Scheme.model_validate_json(definition)
