"""Trying another prompt or model on a study's audited items, and confirming it afresh."""

import difflib
from collections.abc import Iterator

from annotation.models import Study
from annotation.reports.tuning import record_scored
from annotation.stats.audited import audited_answers
from annotation.stats.study import StudyFigures
from annotation.studies.sampling import SamplePlan, draw_sample
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import LONGEST_NAME
from pipeline.bulk import listed
from pipeline.corpora.selection import sentences_taken
from pipeline.engines.options import ModelOptions
from pipeline.imports.tables.question import unused
from pipeline.models import Run, SchemeVersion
from pipeline.runs.creating import create_run, free_name
from pipeline.scheme_store import store_aside
from pipeline.schemes.copies import true_summary
from pipeline.schemes.loading import builtin_names, validated
from pipeline.schemes.module import Module


def try_prompt(
    study: Study,
    figures: StudyFigures,
    base: SchemeVersion,
    module: str,
    wording: dict[str, str],
    options: ModelOptions,
    key: str = "",
    by: Account | None = None,
) -> Run:
    """A trial of `base` with this `wording` of one module. Resuming it labels the whole corpus."""
    audited = audited_answers(figures.tables, study.reference, figures.panels).values()
    ids = [found.item.id for found in audited if found.item.module == module and found.source]
    chosen = set(study.items.filter(pk__in=listed(ids)).values_list("sentence", flat=True))
    if not chosen:
        raise Refusal("No item of this question has an audited answer yet.")
    usual = sentences_taken(study.corpus, list(base.scheme.sections))
    is_wider = usual.filter(pk__in=listed(chosen)).count() < len(chosen)
    run = create_run(
        free_name(study.run.name if study.run else study.name, " try {}", 1),
        study.corpus,
        base.name,
        Run.Engine.LLM,
        options=options,
        key=key,
        every_sentence=is_wider or bool(study.run and study.run.settings.get("sections") == []),
        trial=True,
        queued=True,
        by=by,
        version=_reworded(base, module, wording),
        trial_sentences=chosen,
    )
    record_scored(study, run, module)
    return run


def confirm_afresh(study: Study, run: Run, module: str, by: Account | None = None) -> Study:
    """A new study of `run`, on texts that nobody could have tuned it to."""
    if run.state != Run.State.DONE:
        raise Refusal(f"“{run}” has not labelled the whole corpus yet.")
    size = study.items.filter(module=module, is_catch=False).count()
    plan = SamplePlan(
        size=max(size, 30),
        seats=study.seats,
        design=Study.Design.EFFICIENT,
        modules=[module],
        leave_out=list(run.corpus.studies.order_by("pk")),
        hourly_rate=study.hourly_rate,
    )
    stem = f"{run.name[: LONGEST_NAME - 20]} confirmed"
    taken = set(Study.objects.values_list("name", flat=True))
    return draw_sample(unused(stem, taken), run, plan, by)


def prompt_diff(before: Module, after: Module) -> Iterator[tuple[str, str]]:
    """Stretches of words, each "same", "removed" or "added". Nothing if the two are alike."""
    old, new = (
        f"{m.instructions}\n\n{m.question}".replace("\n", "\n ").split(" ") for m in (before, after)
    )
    changes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for kind, *ends in changes if old != new else ():
        gone, come = " ".join(old[ends[0] : ends[1]]), " ".join(new[ends[2] : ends[3]])
        parts = [("same", gone)] if kind == "equal" else [("removed", gone), ("added", come)]
        yield from ((name, text.replace("\n ", "\n")) for name, text in parts if text)


def _reworded(base: SchemeVersion, module: str, wording: dict[str, str]) -> SchemeVersion:
    """It does not become the scheme's current version, since it is only being tried."""
    was = base.scheme.module(module)
    if all(getattr(was, name).strip() == text.strip() for name, text in wording.items()):
        return base
    declared = base.editable.model_dump(mode="json")
    declared["modules"][base.scheme.module_names.index(module)] |= wording
    if base.name in builtin_names():
        declared["name"] = f"{base.name}-edited"
    scheme = validated(declared)
    return store_aside(scheme.model_copy(update={"summary": true_summary(scheme)}))
