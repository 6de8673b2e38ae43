from django.db import models
from django.urls import reverse

from nlpgen_site.names import LONGEST_NAME
from pipeline.models.schemes import SchemeVersion, scheme_with
from pipeline.schemes.scheme import Scheme


class TrainedModel(models.Model):
    """A classifier for each categorical module of a scheme. It never changes."""

    class Method(models.TextChoices):
        SVM = "svm", "Linear SVM, with words and neighbouring sentences"
        NAIVE_BAYES = "naive-bayes", "Naive Bayes, after Teufel and Moens"

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, to_field="digest")
    method = models.CharField(max_length=20, choices=Method)
    source = models.TextField()
    """What it learnt from, in words, as that may since have been deleted."""
    study = models.CharField(max_length=LONGEST_NAME, blank=True, default="")
    """The name of the study whose answers it learnt, if any."""
    examples = models.JSONField()
    """By module, how many examples of each option it saw, in the scheme's order."""
    arrays = models.BinaryField()
    """Its weights, as the file that is downloaded; see `pipeline.engines.trained.storage`."""
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("trained_model", args=[self.pk])

    @property
    def scheme(self) -> Scheme:
        return scheme_with(self.scheme_version_id)

    @property
    def rule_modules(self) -> list[str]:
        """The modules that it did not learn, which the rule engine answers."""
        return [name for name in self.scheme.module_names if name not in self.examples]
