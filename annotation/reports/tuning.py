"""Whether a run had the chance to learn from the very answers that score it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from annotation.models import Assignment, Item, Judgement, ScoredRun, Study
from annotation.stats.tuning import Tuning
from pipeline.bulk import listed
from pipeline.engines.trained.catalogue import study_learnt
from pipeline.models import Run, SchemeVersion
from pipeline.schemes.loading import builtin, builtin_names
from pipeline.schemes.module import SURROUNDINGS, Module
from pipeline.text.squash import squash

QUOTE, SHORTEST_QUOTE = 30, 15
"""In letters: so long a stretch of a text is a quotation, and so is all of a short one."""
Prompt = tuple[str, str]


def tuning_of(study: Study, run: Run, names: Sequence[str]) -> dict[str, Tuning]:
    """By module."""
    tuned, leaked = Counter[str](), Counter[str]()
    if teacher := study_learnt(run):
        taught = Q(assignment__item__study__name=teacher, assignment__item__is_catch=False)
        leaked = _judged_too(study, taught)
    elif run.engine not in (Run.Engine.RULES, Run.Engine.TRAINED):
        by_rules = run.settings.get("rule_modules", ())
        prompts = {name: _prompt(run.scheme.module(name)) for name in names if name not in by_rules}
        if written := {name: p for name, p in prompts.items() if p not in _built_in()}:
            tuned, leaked = _tuned(study, written), _leaked(study, written)
    return {name: Tuning(tuned[name], leaked[name]) for name in names}


def own_tuning(study: Study) -> dict[str, Tuning]:
    """Of the run that the sample was drawn by, for the modules that have a mark."""
    if study.run is None or study.run.engine == Run.Engine.IMPORTED:
        return {}  # Its scheme may have been written only to import its labels.
    found = tuning_of(study, study.run, study.modules)
    return {name: tuning for name, tuning in found.items() if tuning.marks}


def record_scored(study: Study, run: Run, tried_module: str = "") -> None:
    if run.pk != study.run_id and not study.scored_runs.filter(run=run).exists():
        facts = {"name": run.name, "model": run.settings.get("model", "")}
        facts |= {"scheme_digest": run.scheme_version_id, "tried_module": tried_module}
        ScoredRun.objects.get_or_create(study=study, run=run, defaults=facts)


def _prompt(module: Module) -> Prompt:
    return module.instructions, module.question


@cache
def _built_in() -> set[Prompt]:
    """They are older than any study here, so words that they share with a text are chance."""
    return {_prompt(module) for name in builtin_names() for module in builtin(name).modules}


def _judged(study: Study) -> QuerySet[Item]:
    answered = Assignment.objects.filter(item=OuterRef("pk"), is_answered=True, is_lapsed=False)
    return study.items.filter(Exists(answered), is_catch=False)


def _judged_too(study: Study, which: Q) -> Counter[str]:
    """Its judged items whose texts have such a judgement in any study: drawing the same texts
    again does not make them new."""
    marks = study.items.values("fingerprint")
    found = Judgement.objects.filter(
        which, assignment__is_lapsed=False, assignment__item__fingerprint__in=marks
    )
    seen = set(found.values_list("assignment__item__module", "assignment__item__fingerprint"))
    own = _judged(study).values_list("module", "fingerprint") if seen else ()
    return Counter(module for module, mark in own if (module, mark) in seen)


def _tuned(study: Study, prompts: dict[str, Prompt]) -> Counter[str]:
    versions = SchemeVersion.objects.defer("definition").order_by("created_at")
    earlier = Q()
    for name, prompt in prompts.items():
        first = next(v for v in versions if prompt in map(_prompt, v.scheme.modules))
        earlier |= Q(assignment__item__module=name, created_at__lt=first.created_at)
    return _judged_too(study, earlier)


def _leaked(study: Study, prompts: dict[str, Prompt]) -> Counter[str]:
    held = study.items.aggregate(Count("pk"), Max("pk")).values()
    quoted = _quoted(study, tuple(prompts.items()), study.created_at, *held)
    judged = _judged(study).filter(pk__in=listed(quoted)) if quoted else Item.objects.none()
    return Counter(judged.values_list("module", flat=True))


# The dashboard asks again after every judgement, and an item's texts never change.
@lru_cache(maxsize=32)
def _quoted(study: Study, prompts: tuple[tuple[str, Prompt], ...], *version: object) -> list[int]:
    quotes = {name: _quotes(prompt) for name, prompt in prompts}
    items = study.items.filter(module__in=list(quotes)).values_list("pk", "module", "inputs")
    return [
        pk
        for pk, module, inputs in items
        if any(quotes[module](squash(inputs[name])) for name in inputs if name not in SURROUNDINGS)
    ]


def _quotes(prompt: Prompt) -> Callable[[str], bool]:
    whole = squash(" ".join(prompt))
    stretches = {whole[start : start + QUOTE] for start in range(len(whole))}

    def is_quoted(text: str) -> bool:
        if len(text) < QUOTE:
            return len(text) >= SHORTEST_QUOTE and text in whole
        return any(text[at : at + QUOTE] in stretches for at in range(len(text) - QUOTE + 1))

    return is_quoted
