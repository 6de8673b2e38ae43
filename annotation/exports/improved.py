"""A later run's labels in the audited set, scored with the study's own weights."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from annotation.comparing.comparison import Comparison, Entry
from annotation.exports import layout
from annotation.exports.labels import LabelSnapshot
from annotation.exports.reading import Cells, signature_of
from annotation.exports.sheets import Marks, Sheet
from annotation.models import Study
from annotation.reports.scoring import alike_modules
from annotation.reports.tuning import record_scored, tuning_of
from annotation.stats.audited import audited_answers
from annotation.stats.comparison import Compared
from annotation.stats.scoring import OtherRun, module_scores
from annotation.stats.study import StudyFigures
from annotation.stats.tables import SentenceKey
from annotation.stats.tuning import Tuning
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from nlpgen_site.progress import Progress
from pipeline.models import Run
from pipeline.schemes.module import Answer
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.signature import decode


def improved_run(study: Study, name: str) -> Run | None:
    if not name or (run := named(Run, name)) == study.run:
        return None
    if run.corpus_id != study.corpus_id:
        raise Refusal(f"“{run}” labels another corpus than the study’s, “{study.corpus}”.")
    if run.state != Run.State.DONE:
        raise Refusal(f"“{run}” has not labelled the whole corpus yet.")
    alike_modules(study.scheme, study.modules, run.scheme, run.name)
    record_scored(study, run)
    return run


def improved_sheet(
    study: Study, run: Run, spool: Path, reasoning: bool, progress: Progress
) -> Sheet:
    sheet = LabelSnapshot(run, spool, reasoning, progress).sheet(None, Marks(study, run))
    return replace(sheet, name=layout.IMPROVED_LABELS)


def tuning_facts(study: Study, run: Run) -> dict[str, Tuning]:
    modules = alike_modules(study.scheme, study.modules, run.scheme, run.name)
    return tuning_of(study, run, modules)


def comparison_of(
    figures: StudyFigures, facts: layout.Provenance, scheme: Scheme, rows: Iterable[Cells]
) -> Comparison:
    """From the improved run's table, both to write the comparison and to check it."""
    if (improved := facts.improved) is None:
        raise Refusal(f"{layout.PROVENANCE} names no improved run.")
    tables, name = figures.tables, improved.run.name
    modules = alike_modules(tables.scheme, tables.modules, scheme, name)
    modules = [module for module in modules if scheme.module(module).is_categorical]
    audited = audited_answers(tables, facts.study.reference, figures.panels)
    own: dict[SentenceKey, dict[str, Answer]] = {item.sentence: {} for item in tables.items}
    for item in tables.items:
        if item.answer is not None:
            own[item.sentence][item.module] = item.answer
    later = dict(_answers(scheme, rows, own))
    failed = {key for key, answers in later.items() if scheme.missing(answers)}
    first = module_scores(figures, audited, OtherRun(modules, own, {}, set()))
    second = module_scores(figures, audited, OtherRun(modules, later, {}, set(), failed))
    each = {
        m: Compared(tables.scheme.module(m), second[m], first[m] if facts.run else None)
        for m in modules
    }
    entries = [Entry(name, each, {m: improved.tuning[m] for m in modules})]
    if facts.run:
        each = {m: Compared(tables.scheme.module(m), first[m], None, True) for m in modules}
        tuning = {m: tables.tuning.get(m, Tuning()) for m in modules}
        entries.insert(0, Entry(facts.run.name, each, tuning))
    return Comparison(entries, entries[0].name)


def _answers(
    scheme: Scheme, rows: Iterable[Cells], wanted: dict[SentenceKey, dict[str, Answer]]
) -> Iterator[tuple[SentenceKey, dict[str, Answer]]]:
    for row in rows:
        if (key := (row["paper"], int(row["index"]))) in wanted:
            yield key, decode(scheme, signature_of(scheme, row))
