"""The same `annotate` line starts a run the first time, and resumes it after that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nlpgen_site.errors import Refusal
from pipeline.engines.options import CHANGEABLE, MONEY, as_asked, model_options
from pipeline.models import Corpus, Run
from pipeline.runs.controls import failed, reconnect, resume, retry_failed
from pipeline.runs.creating import create_run
from pipeline.runs.planning import is_mid_trial
from pipeline.runs.spending import set_prices
from pipeline.scheme_store import current_version
from pipeline.schemes.loading import DEFAULT_SCHEME


@dataclass(frozen=True)
class Request:
    name: str
    corpus: Corpus
    engine: str
    scheme: str | None
    every_sentence: bool
    given: dict[str, Any]
    """The model options that were named. A resumed run keeps its own for the rest."""
    defaults: dict[str, Any]
    trial: bool
    queued: bool


def start_or_resume(request: Request, say: Callable[[str], None] = lambda message: None) -> Run:
    run = Run.objects.filter(name=request.name.strip()).first()
    differences = _differences(run, request) if run else []
    if run is None or (run.is_trial and (differences or (request.trial and not _can_finish(run)))):
        # A trained model brings its own scheme, and is no server's default model.
        is_trained = request.engine == Run.Engine.TRAINED
        made = create_run(
            request.name,
            request.corpus,
            request.scheme or ("" if is_trained else DEFAULT_SCHEME),
            request.engine,
            options=model_options(({} if is_trained else request.defaults) | request.given),
            every_sentence=request.every_sentence,
            trial=request.trial,
            queued=request.queued,
        )
        if run:
            run.refresh_from_db()
            say(f"The earlier trial is kept as “{run.name}”.")
        return made
    if differences:
        raise Refusal(
            f"The run “{run.name}” was started with {' and '.join(differences)}. "
            "Repeat its settings to resume it, or choose another name."
        )
    if request.trial and not run.is_trial:
        raise Refusal(f"The run “{run.name}” is past its trial. Choose another name to try.")
    if run.engine == Run.Engine.LLM:
        changed = {name: request.given[name] for name in CHANGEABLE & request.given.keys()}
        set_prices(run, None, **{name: changed.pop(name) for name in MONEY if name in changed})
        reconnect(run, None, **changed)
    if run.state == Run.State.DONE and failed(run).exists():
        retry_failed(run, None, queued=request.queued)
    resume(run, None, queued=request.queued, trial=request.trial)
    return run


def _can_finish(trial: Run) -> bool:
    """After an edit to the scheme, it is the edit that wants trying."""
    is_edited = trial.scheme_version != current_version(trial.scheme.name)
    return is_mid_trial(trial) and not is_edited


def _differences(run: Run, request: Request) -> list[str]:
    pairs: dict[str, tuple[Any, Any]] = {
        "corpus": (run.corpus.name, request.corpus.name),
        "engine": (run.engine, request.engine),
        "scheme": (run.scheme.name, request.scheme or run.scheme.name),
    }
    if request.every_sentence:
        pairs["sections"] = (", ".join(run.settings.get("sections", [])), "")
    if run.engine == request.engine == Run.Engine.LLM:
        for name in sorted(request.given.keys() - CHANGEABLE):
            pairs[name.replace("_", " ")] = (as_asked(run.settings).get(name), request.given[name])
    if run.engine == request.engine == Run.Engine.TRAINED and "model" in request.given:
        pairs["model"] = (run.settings["model"], request.given["model"])
    return [f"{name} “{had}”" for name, (had, wanted) in pairs.items() if had != wanted]
