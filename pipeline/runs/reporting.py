"""A run in plain lines, for the command line."""

from collections.abc import Iterator

from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import duration, money
from pipeline.engines.llm.adapting import adaptations
from pipeline.models import Run
from pipeline.runs.planning import is_mid_trial
from pipeline.runs.status import Share, Status, status_of
from pipeline.runs.trials import Projection, project, trial_transcripts


def summary_lines(run: Run) -> Iterator[str]:
    status = status_of(run)
    total = counted(run.total, run.corpus.nouns.sentence)
    yield f"The run “{run.name}” has labelled {status.complete:,} of {total}."
    for label in status.labels:
        if label.count:
            yield f"{label.count:>10,}  {label.name}"
    if run.engine == Run.Engine.LLM:
        yield (
            f"Calls: {run.calls:,}. Replies reused: {run.reused:,}. Ties: {status.ties:,}. "
            f"Tokens: {_tokens(run)}.{_cost(run.cost)}"
        )
        yield from adaptations(run.settings)
    yield from failure_lines(run, status)
    if status.failed and run.state == Run.State.DONE and not run.is_imported:
        yield "Repeat the annotate line to ask for the failed again."
    if run.is_baseline:
        yield run.scheme.baseline_warning
    if run.is_trial and not is_mid_trial(run):
        yield "This was a trial. The same line without --trial labels the rest."


def failure_lines(run: Run, status: Status | None = None) -> Iterator[str]:
    for failure in (status or status_of(run)).failures:
        count = counted(failure.count, run.corpus.nouns.sentence)
        yield f"Failed ({failure.name}): {count}. {explained(failure)}"


def explained(failure: Share) -> str:
    said = f" The server said: {_plain(failure.example)}" if failure.example else ""
    return failure.description + said


def trial_lines(run: Run) -> Iterator[str]:
    tried, nouns = trial_transcripts(run), run.corpus.nouns
    for one in tried:
        yield f"{nouns.place(one.passage.paper, one.passage.index)}: {_plain(one.passage.text)}"
        for exchange in one.exchanges:
            yield f"  {exchange.module.name}: {_plain(exchange.answer)}"
            yield f"      {_plain(exchange.explanation)}"
        yield f"  → {one.result.label}\n" if one.result.label else ""
    if cost := project(run, tried):
        limit = run.settings["cost_limit"] if cost.is_over_limit else None
        at_once = counted(run.settings["concurrency"], "call")
        yield (
            f"Projected for {counted(run.total, nouns.sentence)}: {cost.calls:,} calls, "
            f"and {duration(cost.seconds)} at {at_once} at once, "
            f"if the server keeps the trial’s speed. Tokens: {_tokens(cost)}."
            f"{_cost(cost.cost, limit)}"
        )


def _cost(cost: float | None, limit_passed: float | None = None) -> str:
    over = f", which is over the limit of {money(limit_passed)}" if limit_passed else ""
    return "" if cost is None else f" Cost: {money(cost)}{over}."


def _tokens(cost: Run | Projection) -> str:
    if cost.calls and not cost.prompt_tokens:
        return "not reported by the server"
    return f"{cost.prompt_tokens:,} read, {cost.completion_tokens:,} written"


def _plain(text: str) -> str:
    """On one line, with nothing that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
