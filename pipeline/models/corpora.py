from collections.abc import Iterable, Mapping
from functools import cached_property

from django.db import models
from django.urls import reverse

from nlpgen_site.names import LONGEST_NAME
from nlpgen_site.nouns import PAPERS, TEXTS, Nouns
from pipeline.text import missing_sections as missing
from pipeline.text.sections import chosen_by_part, section_of, sections_of

PAPERS_LOOKED_AT = 50
TABLE_FORMAT = "table"


class Section(models.TextChoices):
    ABSTRACT = "abstract"
    INTRODUCTION = "introduction"
    RESULTS = "results"
    DISCUSSION = "discussion"
    CONCLUSION = "conclusion"
    OTHER = "other"


class Corpus(models.Model):
    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    keywords = models.JSONField(default=dict)
    """Section keywords beyond the usual ones, each naming its section."""
    is_archived = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    covariates = models.JSONField(default=list)
    """The headings of its papers' covariates, in the order that they came in."""
    cluster = models.TextField(blank=True, default="")
    """The covariate that groups its texts, such as a thread or a prompt."""
    revision = models.PositiveBigIntegerField(default=0)
    """Rises when metadata, covariates or sections change, so what rests on them can be kept."""
    unfinished_table = models.CharField(max_length=64, blank=True, default="")
    """Until its import from a table ends, a digest of what is being stored."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])

    @cached_property
    def holds_texts(self) -> bool:
        """Texts that stand alone, such as tweets. Each is stored as a paper of one sentence.

        It decides only how the corpus is spoken of, so its first and last papers are enough.
        """
        papers = self.papers.order_by("pk").values_list("pk", "format", "has_headings")
        ends = {*papers[:PAPERS_LOOKED_AT], *papers.reverse()[:PAPERS_LOOKED_AT]}
        if {(format, has_headings) for _, format, has_headings in ends} != {(TABLE_FORMAT, False)}:
            return False
        return not Sentence.objects.filter(paper__in=[pk for pk, *_ in ends], index__gt=0).exists()

    @property
    def nouns(self) -> Nouns:
        return TEXTS if self.holds_texts else PAPERS

    def outdate_figures(self) -> None:
        """After a change of metadata or sections. Runs keep their labels."""
        Corpus.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)
        self.runs.update(revision=models.F("revision") + 1)
        self.refresh_from_db(fields=["revision"])


class Paper(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="papers")
    name = models.CharField(max_length=400)
    title = models.TextField(blank=True)
    format = models.CharField(max_length=30, blank=True)
    outline = models.JSONField(default=list)
    """For each part of the paper, its heading's ancestors and then the heading."""
    has_headings = models.BooleanField(default=True)
    """Without any, a run takes every sentence."""
    infers_sections = models.BooleanField(default=False)
    """Its outline is read as a whole. Tables' papers, and the first release's, go by keywords."""
    chosen_sections = models.JSONField(null=True)
    """The sections that were set by hand, each by its heading's key."""
    missing_sections = models.JSONField(null=True)
    """The main sections that it lacks, if any."""
    reading_warnings = models.JSONField(null=True)
    """What its reader knew that it missed, if anything."""
    digest = models.CharField(max_length=64, blank=True)
    quarantine_reason = models.TextField(blank=True)
    venue = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    track = models.TextField(blank=True)
    track_is_inferred = models.BooleanField(default=False)
    citations = models.PositiveIntegerField(null=True)
    citations_fetched_on = models.DateField(null=True)
    licence = models.TextField(blank=True)
    doi = models.TextField(blank=True)
    arxiv_id = models.TextField(blank=True)
    anthology_id = models.TextField(blank=True)
    covariates = models.JSONField(null=True)
    """The text of each covariate that is not empty, by heading. No model or annotator sees it."""

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "name", name="one_paper_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("paper", args=[self.pk])

    def sections_by_part(self, keywords: Mapping[str, str]) -> list[str]:
        if self.infers_sections:
            found = sections_of(self.outline, keywords)
        else:
            found = [section_of(headings, keywords) for headings in self.outline]
        chosen = chosen_by_part(self.outline, self.chosen_sections or {})
        return [chosen.get(part, section) for part, section in enumerate(found)]

    def note_missing(self, sections: list[str], parts: Iterable[int]) -> None:
        """`sections` is by part, and `parts` are those that hold sentences."""
        if self.infers_sections:
            held = {part: sections[part] for part in parts if part < len(sections)}
            found = missing.missing_sections(
                self.format, self.outline, held, bool(self.anthology_id)
            )
            self.missing_sections = found or None

    @property
    def warnings(self) -> list[str]:
        lacking = [missing.missing_in_words(self.missing_sections)] if self.missing_sections else []
        return [*(self.reading_warnings or []), *lacking]

    @property
    def covariate_pairs(self) -> list[tuple[str, str]]:
        """In the order that they came in, which PostgreSQL does not keep."""
        own = self.covariates or {}
        return [(heading, own[heading]) for heading in self.corpus.covariates if heading in own]


class Sentence(models.Model):
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="sentences", db_index=False)
    index = models.PositiveIntegerField()
    """Its place in the paper, from 0."""
    section = models.CharField(max_length=12, choices=Section)
    part = models.PositiveIntegerField(default=0)
    """Its heading's place in the paper's outline. Context does not reach across parts."""
    paragraph = models.PositiveIntegerField(default=0)
    """Its paragraph's place in the paper."""
    text = models.TextField()
    fields = models.JSONField(null=True)
    """Where an item has named texts, each by its name. `text` then holds them all, for search."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "index"], name="one_an_index")]

    def __str__(self) -> str:
        return self.text
