from django.db import models
from django.urls import reverse

from nlpgen_site.models import Job
from nlpgen_site.names import LONGEST_NAME
from pipeline.models.corpora import Corpus
from pipeline.models.runs import Run


class Draft(models.Model):
    """A text that someone had checked. Its corpus and run are archived, so no form offers them."""

    title = models.CharField(max_length=LONGEST_NAME)
    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="draft")
    run = models.OneToOneField(Run, models.CASCADE, related_name="draft")
    reading = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    """The job that reads the text in, and then lets the run start."""
    doubt = models.TextField(blank=True)
    """Why the text may have been read badly."""

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.pk])
