"""Where a run stands, for its page and for the command line."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from nlpgen_site.errors import Refusal
from pipeline.models import Run
from pipeline.runs.controls import failed
from pipeline.runs.pace import Pace, pace_of
from pipeline.runs.results import signature_counts, votes_of
from pipeline.schemes import signature
from pipeline.schemes.module import Answer, Module

ADVICE = {
    "truncated": "The reply ran out of tokens. Raise the token limit (--max-tokens), and retry.",
    "unreadable": "No reply ended in an answer that the scheme allows.",
    "overlong": (
        "The prompt is longer than the model can read. Where the server counts the token limit "
        "too, lower that (--max-tokens)."
    ),
    "refused": "The model or a content filter would not answer.",
    "rejected": "The server did not accept the request.",
    "server error": "The server failed on this prompt.",
    "missing": "A module that the scheme asks has no answer.",
}


@dataclass(frozen=True)
class Share:
    name: str
    count: int
    of: int
    description: str = ""
    example: str = ""

    @property
    def share(self) -> float:
        return self.count / self.of if self.of else 0.0


@dataclass(frozen=True)
class ModuleCounts:
    module: Module
    asked: int
    answers: list[Share]


@dataclass(frozen=True)
class Status:
    complete: int
    failed: int
    failures: list[Share]
    ties: int
    labels: list[Share]
    modules: list[ModuleCounts]
    pace: Pace | None
    seconds_left: float | None


def status_of(run: Run) -> Status:
    scheme = run.scheme
    labels: Counter[str] = Counter()
    answers: dict[str, Counter[Answer]] = {name: Counter() for name in scheme.module_names}
    signatures = signature_counts(run)
    for marks, count in signatures.items():
        given = signature.decode(scheme, marks)
        labels[scheme.label(given)] += count
        for name, answer in given.items():
            answers[name][answer] += count
    labelled = labels.total() - labels[""]
    causes = Counter(dict(failed(run).values_list("failure").annotate(Count("pk")).order_by()))
    pace = pace_of(run.pace) if run.state == Run.State.RUNNING and not run.hold_up else None
    rate = pace.sentences_a_second if pace and not (run.is_trial or run.after_retry) else 0
    return Status(
        complete=signatures.total(),
        failed=causes.total(),
        failures=[
            Share(c, n, causes.total(), ADVICE.get(c, ""), _server_words(run, c))
            for c, n in causes.most_common()
        ],
        ties=run.results.filter(has_tie=True).count(),
        labels=[Share(x.name, labels[x.name], labelled, x.description) for x in scheme.labels],
        modules=[_module_counts(module, answers[module.name]) for module in scheme.modules],
        pace=pace,
        seconds_left=max(0, run.total - run.done) / rate if rate else None,
    )


def _server_words(run: Run, cause: str) -> str:
    """What the server said of one sentence that failed so."""
    if run.engine != Run.Engine.LLM:
        return ""
    one = failed(run).filter(failure=cause).values_list("sentence_id", flat=True)[:1]
    votes = (vote for cast in votes_of(run, one).values() for vote in cast.values())
    passes = (p for vote in votes if vote.answer is None for p in vote.passes)
    return next((p.reasoning for p in passes if p.failure == cause), "")


def _module_counts(module: Module, answers: Counter[Answer]) -> ModuleCounts:
    asked = answers.total()
    shares = [Share(option.name, answers[option.value], asked) for option in module.options]
    return ModuleCounts(module, asked, shares)


def refuse_if_importing(run: Run, hold: bool = False) -> None:
    """A first study would cover only the start of the file, and could shut the rest out for good.

    With `hold`, in a transaction, no import can begin until that ends.
    """
    rows = Run.objects.select_for_update(no_key=True) if hold else Run.objects.all()
    stored = rows.filter(pk=run.pk).first()
    if stored is None:
        raise Refusal(f"The run “{run}” has been deleted.")
    if stored.is_importing and not run.studies.exists():
        raise Refusal(f"No study can be made of the run “{run}” yet. {stored.hold_up}")
