"""What a whole run would cost, going by the few sentences of its trial."""

from dataclasses import dataclass

from pipeline.models import Run
from pipeline.runs.planning import TRIAL_SENTENCES
from pipeline.runs.transcripts import Transcript, transcripts


@dataclass(frozen=True)
class Projection:
    calls: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    """If the server is as quick with every slot in use as it was in the trial."""
    cost: float | None = None
    is_over_limit: bool = False


def trial_transcripts(run: Run) -> list[Transcript]:
    return transcripts(run, list(run.results.order_by("sentence_id")[:TRIAL_SENTENCES]))


def project(run: Run, tried: list[Transcript]) -> Projection | None:
    """Reused replies count, at what they once cost: the other sentences may have none to reuse."""
    calls = [call for one in tried for exchange in one.exchanges for call in exchange.calls]
    if not calls:
        return None
    scale = run.total / len(tried)
    count = round(len(calls) * scale)
    read = round(sum(call.prompt_tokens for call in calls) * scale)
    written = round(sum(call.completion_tokens for call in calls) * scale)
    cost, limit = run.price_of(count, read, written), run.settings.get("cost_limit")
    return Projection(
        calls=count,
        prompt_tokens=read,
        completion_tokens=written,
        cost=cost,
        is_over_limit=bool(cost and limit and cost > limit),
        seconds=sum(call.seconds for call in calls) * scale / run.settings["concurrency"],
    )
