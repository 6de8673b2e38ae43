import hashlib
from collections.abc import Mapping

from django.db import models
from django.urls import reverse

from nlpgen_site.errors import Refusal
from nlpgen_site.names import LONGEST_NAME
from pipeline.models import Corpus, Run, SchemeVersion, Sentence
from pipeline.models.schemes import scheme_with
from pipeline.schemes.scheme import Scheme
from pipeline.text.squash import squash


class Protocol(models.TextChoices):
    VERIFICATION = "verification"
    INDEPENDENT = "independent"


class Study(models.Model):
    class Design(models.TextChoices):
        BALANCED = "balanced", "Balanced over each module’s answers"
        EFFICIENT = "efficient", "Efficient: by answer and confidence"
        RANDOM = "random", "Simple random"
        PAPERS = "papers", "Whole papers, in reading order"
        IMPORTED = "imported", "Taken from a judgement table"

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="studies")
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="studies")
    """None where people alone annotate the corpus."""
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, to_field="digest")
    modules = models.JSONField(default=list)
    """The names of the modules under study, in the scheme's order."""
    design = models.CharField(max_length=10, choices=Design, default=Design.BALANCED)
    size = models.PositiveIntegerField(null=True)
    seed = models.BigIntegerField(null=True)
    seats = models.PositiveSmallIntegerField(default=3)
    """How many seats an item gets when a protocol is first assigned."""
    leaves_out = models.ManyToManyField("self", symmetrical=False, related_name="+")
    """Pilots whose sentences were kept out of this sample."""
    deleted_pilots = models.JSONField(default=list)
    """The names of those that have since been deleted."""
    reference = models.CharField(max_length=12, choices=Protocol, default=Protocol.VERIFICATION)
    """The protocol whose majority gives an item's audited answer."""
    hourly_rate = models.DecimalField(max_digits=8, decimal_places=2, null=True)
    currency = models.CharField(max_length=10, blank=True)
    asks_practice = models.BooleanField(default=False)
    pass_mark = models.PositiveSmallIntegerField(null=True)
    """The percentage of a module's practice items that must be right."""
    uses_catch_trials = models.BooleanField(default=False)
    written_trials = models.OneToOneField(
        Corpus, models.PROTECT, null=True, related_name="trials_of"
    )
    """Holds the texts of the trials that the PI wrote. No list of corpora shows it."""
    highest_erased_number = models.PositiveIntegerField(default=0)
    """So that a newcomer never takes the pseudonym of someone who was erased."""
    is_simulated = models.BooleanField(default=False)
    """No person made its judgements."""
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def scheme(self) -> Scheme:
        return scheme_with(self.scheme_version_id)

    @property
    def has_categories(self) -> bool:
        return any(self.scheme.module(name).is_categorical for name in self.modules)

    @property
    def has_fragments(self) -> bool:
        return any(self.scheme.module(name).dimensions for name in self.modules)

    @property
    def has_tree(self) -> bool:
        return self.scheme.combines(self.modules)

    @property
    def suggested_protocol(self) -> str:
        """An efficient sample is drawn for a conclusion, which verification would bias."""
        is_blind = self.run_id is None or self.design == self.Design.EFFICIENT
        return (Protocol.INDEPENDENT if is_blind else Protocol.VERIFICATION).value

    @property
    def is_random_by_word(self) -> bool:
        """Its rows came with people's labels, and the PI stated that they were drawn at random."""
        return self.design == self.Design.RANDOM and self.seed is None

    @property
    def is_from_table(self) -> bool:
        """Its items are whatever the imported rows name. A random sample is fixed once stored."""
        return self.design == self.Design.IMPORTED or (
            self.is_random_by_word and self._state.adding
        )

    @property
    def pilot_names(self) -> list[str]:
        return sorted([*self.leaves_out.values_list("name", flat=True), *self.deleted_pilots])

    def refuse_if_closed(self) -> None:
        if self.closed_at:
            raise Refusal(f"The study “{self.name}” is closed, so nothing in it can change.")


class Stratum(models.Model):
    """The sentences where the model gave one answer to one module, and how many were drawn."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="strata")
    module = models.CharField(max_length=60)
    answer = models.JSONField(null=True)
    """None where the module is not split by answer: a text, or a sample that is not balanced."""
    population = models.PositiveIntegerField()
    wanted = models.PositiveIntegerField()
    drawn = models.PositiveIntegerField()
    """At first. Later items are counted in their `Wave`."""
    band = models.PositiveSmallIntegerField(default=0)
    cuts = models.JSONField(default=list)
    """Where its answer's bands of confidence begin, under the efficient design."""

    def __str__(self) -> str:
        return self.module if self.answer is None else f"{self.module} = {self.answer}"

    @property
    def shortfall(self) -> int:
        return max(0, self.wanted - self.drawn)


class Wave(models.Model):
    """Items that were added to the sample for one question."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="waves", db_index=False)
    number = models.PositiveIntegerField()
    """From 2, since the first draw is wave 1."""
    question = models.CharField(max_length=60)
    """A module, or the final label."""
    margin = models.FloatField(null=True)
    """What it was meant to reach, unless a number of items was asked for."""
    seed = models.TextField()
    cells = models.JSONField()
    """For each cell: its description, its size, and how many of its sentences were added."""
    items = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_wave")]

    def __str__(self) -> str:
        return f"wave {self.number}"


class SavedConclusion(models.Model):
    """What was asked, and not what was found: the figures follow the judgements."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="conclusions", db_index=False)
    name = models.CharField(max_length=LONGEST_NAME)
    query = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_conclusion")]

    def __str__(self) -> str:
        return self.name


class Publication(models.Model):
    """What the PI says of the audited set. It may change after the study is closed."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    licence = models.TextField(blank=True)
    creator = models.TextField(blank=True)
    """People, with semicolons between them."""
    organisation = models.TextField(blank=True)
    url = models.TextField(blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"the publication of study {self.study_id}"


class ScoredRun(models.Model):
    """A run that was set against the study's answers. Picking the best of many flatters it, so the
    record outlives the run."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="scored_runs", db_index=False)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="scorings")
    name = models.CharField(max_length=LONGEST_NAME)
    model = models.TextField(blank=True)
    scheme_digest = models.CharField(max_length=64)
    tried_module = models.CharField(max_length=60, blank=True)
    """The one on whose audited items it began as a trial."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "run"], name="one_scored_run")]

    def __str__(self) -> str:
        return self.name


class Item(models.Model):
    """One module's question about one sentence, frozen as it was when the study was made."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items", db_index=False)
    module = models.CharField(max_length=60)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="items")
    fingerprint = models.BigIntegerField(db_index=True)
    """The same for this sentence of this paper in any corpus; see `fingerprint_of`."""
    inputs = models.JSONField()
    answer = models.JSONField(null=True)
    """The model's. None in a study without a run."""
    reasoning = models.TextField(blank=True)
    in_cohort = models.BooleanField(default=False)
    wave = models.PositiveIntegerField(default=1, db_default=1)
    seats = models.JSONField(default=dict)
    """How many seats it has, filled or not, under each protocol that is in use."""
    is_catch = models.BooleanField(default=False)
    """A catch trial, whose shown answer is known to be wrong. It enters no figure."""
    known_answer = models.JSONField(null=True)
    """Makes a catch trial an attention check, which goes to blind batches and shows no answer."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "module", "sentence"], name="one_item")
        ]

    def __str__(self) -> str:
        return f"{self.module} of sentence {self.sentence_id}"


def fingerprint_of(paper: str, text: str, fields: Mapping[str, str] | None = None) -> int:
    """Every field counts, but not their names or order, which another import may change."""
    texts = sorted(filter(None, map(squash, fields.values()))) if fields else [squash(text)]
    digest = hashlib.blake2b("\n".join([paper, *texts]).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
