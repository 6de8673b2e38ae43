"""Making a run, once everything that can be checked beforehand has been."""

from collections.abc import Collection
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import LONGEST_NAME, checked_name
from pipeline.corpora.selection import check_fields, sentences_taken
from pipeline.engines.options import ModelOptions, as_asked, model_options
from pipeline.engines.trained.catalogue import model_to_use, run_settings
from pipeline.models import Corpus, Run, SchemeVersion, TrainedModel
from pipeline.runs.keys import keep_key, server_at
from pipeline.scheme_store import current_version
from pipeline.schemes.scheme import Scheme


def create_run(
    name: str,
    corpus: Corpus,
    scheme_name: str,
    engine: str,
    *,
    options: ModelOptions | None = None,
    key: str = "",
    every_sentence: bool = False,
    trial: bool = False,
    queued: bool = False,
    by: Account | None = None,
    version: SchemeVersion | None = None,
    trial_sentences: Collection[int] = (),
) -> Run:
    """A run that the workers take up if it is `queued`, and that otherwise awaits `work_on`.

    A trial of the same name is kept under another, and its replies may be reused. A `version`
    stands in for the scheme's current one.
    """
    name = checked_name(name, "run")
    earlier = Run.objects.filter(name=name).first()
    if earlier and not (earlier.is_trial and earlier.corpus_id == corpus.pk):
        raise _name_taken(name)
    options = options or ModelOptions()
    version, trained = (version, None) if version else chosen_version(scheme_name, engine, options)
    sections = [] if every_sentence else list(version.scheme.sections)
    total = sentences_taken(corpus, sections).count()
    if not total:
        raise _nothing_to_label(corpus, sections)
    check_fields(corpus, version.scheme)
    settings = {"sections": sections} | engine_settings(
        version.scheme, engine, options, key, trained
    )
    try:
        with transaction.atomic():
            if earlier:
                _set_aside(earlier, by)
            run = Run.objects.create(
                name=name,
                corpus=corpus,
                scheme_version=version,
                engine=engine,
                settings=settings,
                total=total,
                is_trial=trial,
                trial_sentences=sorted(trial_sentences) or None,
                is_queued=queued,
            )
            log(by, f"Started the run “{name}”", run)
            if engine == Run.Engine.LLM:
                keep_key(run, options.url, key)
    except IntegrityError:
        raise _name_taken(name) from None
    return run


def free_name(name: str, ending: str = " {}", first: int = 2) -> str:
    """`name` with the first numbered ending that no run has."""
    endings = (ending.format(number) for number in count(first))
    names = (name[: LONGEST_NAME - len(end)] + end for end in endings)
    return next(one for one in names if not Run.objects.filter(name=one).exists())


def _set_aside(trial: Run, by: Account | None) -> None:
    name = free_name(trial.name, " (trial {})", 1)
    if Run.objects.filter(pk=trial.pk, name=trial.name, is_trial=True).update(name=name):
        log(by, f"Renamed the trial “{trial.name}” to “{name}”", trial)


def chosen_version(
    scheme_name: str, engine: str, options: ModelOptions
) -> tuple[SchemeVersion, TrainedModel | None]:
    """A trained model brings the version that it learnt."""
    trained = model_to_use(options.model, scheme_name) if engine == Run.Engine.TRAINED else None
    return trained.scheme_version if trained else current_version(scheme_name), trained


def engine_settings(
    scheme: Scheme, engine: str, options: ModelOptions, key: str, trained: TrainedModel | None
) -> dict[str, Any]:
    """What a run stores of its engine, or a refusal if that cannot answer the scheme."""
    if engine == Run.Engine.LLM:
        _check_rules(scheme, options.rule_modules)
        # Options copied from another run must not bring what its server refused.
        return checked_options(model_options(as_asked(options.model_dump())), key).model_dump()
    if engine == Run.Engine.RULES:
        _check_rules(scheme, scheme.module_names)
    return run_settings(trained) if trained else {}


def checked_options(options: ModelOptions, key: str) -> ModelOptions:
    """The options as they may be stored, once their server has answered for their model."""
    from pipeline.engines.llm.preflight import check_server

    if not options.url:
        raise Refusal("Give the model server’s address, such as http://localhost:8000/v1.")
    server = server_at(options.url, key)
    model = check_server(server.url, options.model, server.key)
    found = {"url": server.address, "model": model.name, "context_tokens": model.context_tokens}
    return options.model_copy(update=found)


def _check_rules(scheme: Scheme, modules: list[str]) -> None:
    for name in modules:
        scheme.module(name)
    if modules and not scheme.rules:
        raise Refusal(f"The scheme {scheme.name} has no rules, so it needs a language model.")


def _name_taken(name: str) -> Refusal:
    return Refusal(f"There is already a run called “{name}”. Choose another name.")


def _nothing_to_label(corpus: Corpus, sections: list[str]) -> Refusal:
    if sections and sentences_taken(corpus, []).exists():
        return Refusal(
            f"No sentence of “{corpus.name}” is in the scheme’s sections ({', '.join(sections)}). "
            "Label every section instead, or add section keywords to the corpus."
        )
    return Refusal(f"The corpus “{corpus.name}” has no sentences to label.")
