import secrets

from django.db import models
from django.urls import reverse

from nlpgen_site.names import LONGEST_NAME
from pipeline.models.corpora import Corpus, Sentence
from pipeline.models.schemes import SchemeVersion, scheme_with
from pipeline.schemes.scheme import Scheme


def new_token() -> str:
    return secrets.token_hex(8)


class Run(models.Model):
    """One labelling of a corpus under a scheme."""

    class Engine(models.TextChoices):
        RULES = "rules", "Rule baseline"
        LLM = "llm", "Language model"
        TRAINED = "trained", "Trained model"
        IMPORTED = "imported", "Imported labels"

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        DONE = "done"

    # Stored runs are known to be half imported by these very words in `hold_up`.
    LABELS_UNFINISHED = (
        "The import of these labels has not finished. If it is no longer going on, import the same "
        "file under the same names, which adds the rest."
    )
    ARCHIVE_UNFINISHED = (
        "Its import has not finished. If that has stopped, import the same file again."
    )

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, to_field="digest")
    engine = models.CharField(max_length=10, choices=Engine)
    settings = models.JSONField(default=dict)
    """The model, its settings and the like. Shown and exported, so never a key."""
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    created_at = models.DateTimeField(auto_now_add=True)
    revision = models.PositiveBigIntegerField(default=0)
    """Rises whenever results are written, so that what is worked out from them can be kept."""
    is_archived = models.BooleanField(default=False)
    token = models.CharField(max_length=16, default=new_token)
    """Marks the replies that this run asked for, and stays the same in another installation."""
    is_queued = models.BooleanField(default=False)
    """The queue's workers do the labelling, rather than the command that started it."""
    is_trial = models.BooleanField(default=False)
    """It pauses after a few sentences."""
    trial_sentences = models.JSONField(null=True)
    """Their ids, where they were chosen and not drawn at random."""
    retries = models.PositiveSmallIntegerField(default=0)
    """How often its failed sentences were sent back."""
    after_retry = models.CharField(max_length=10, choices=State, blank=True, default="")
    """While it labels nothing but its failed sentences, the state that it goes back to."""
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    calls = models.PositiveBigIntegerField(default=0)
    reused = models.PositiveBigIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    pace = models.JSONField(default=list)
    """Recent readings of the clock, `done` and `calls`."""
    hold_up = models.TextField(blank=True)
    """Why it is waiting, or why it paused itself."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def scheme(self) -> Scheme:
        return scheme_with(self.scheme_version_id)

    @property
    def cost(self) -> float | None:
        """The money spent, to which reused replies add nothing."""
        return self.price_of(self.calls, self.prompt_tokens, self.completion_tokens)

    def price_of(self, calls: int, prompt_tokens: int, completion_tokens: int) -> float | None:
        """None without prices, or where the server reported no tokens."""
        read, written = self.settings.get("input_price"), self.settings.get("output_price")
        if read is None or written is None or (calls and not prompt_tokens):
            return None
        return (prompt_tokens * read + completion_tokens * written) / 1_000_000

    @property
    def is_baseline(self) -> bool:
        return self.engine == self.Engine.RULES

    @property
    def is_draft(self) -> bool:
        return hasattr(self, "draft")

    @property
    def is_imported(self) -> bool:
        """Its labels came in a table, so no engine here can go on with it."""
        return self.engine == self.Engine.IMPORTED or "imported_from" in self.settings

    @property
    def is_importing(self) -> bool:
        return self.hold_up in (self.LABELS_UNFINISHED, self.ARCHIVE_UNFINISHED)


class Chunk(models.Model):
    """Sentences that a run has yet to label. It is deleted once they all have results."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="chunks")
    sentence_ids = models.TextField()
    """Separated by spaces."""
    holder = models.CharField(max_length=16, blank=True, db_index=True)
    claimed_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"chunk {self.pk} of run {self.run_id}"


class Result(models.Model):
    """A run's voted answers for one sentence. The reasoning behind them is in its `Trace`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="results")
    signature = models.CharField(max_length=60)
    """Every answer, one character each; see `pipeline.schemes.signature`."""
    written = models.JSONField(null=True)
    """The text and fragment answers, by module."""
    confidence = models.JSONField(null=True)
    """The numbers that came with imported answers, by module."""
    label = models.CharField(max_length=100, blank=True)
    is_complete = models.BooleanField()
    """Whether every module that should have been asked has an answer."""
    has_tie = models.BooleanField(default=False)
    failure = models.CharField(max_length=30, blank=True)
    """Why the first missing answer is missing, in a word."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "sentence"], name="one_result")]
        indexes = [
            models.Index(fields=["run", "is_complete", "signature", "sentence"]),
            models.Index(fields=["run"], condition=models.Q(has_tie=True), name="tied_results"),
        ]

    def __str__(self) -> str:
        return self.signature
