"""Finds a study's sentences in another run, and scores that run's answers."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotation.models import Study
from annotation.models.studies import fingerprint_of
from annotation.stats.audited import audited_answers
from annotation.stats.report import Data, flat
from annotation.stats.scoring import OtherRun, Score, label_score, module_scores
from annotation.stats.study import StudyFigures
from annotation.stats.tables import SentenceKey
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from pipeline.corpora.passages import passages_of_papers
from pipeline.models import Run
from pipeline.runs.results import answers_of
from pipeline.schemes.module import Module
from pipeline.text.passage import Passage
from pipeline.text.squash import squash

FINAL_LABEL = "final label"


@dataclass(frozen=True)
class Scores:
    run: Run
    rows: dict[str, Score]
    """By module, and then `FINAL_LABEL` where both schemes have the same labels."""
    notes: list[str]


def score_run(study: Study, figures: StudyFigures, run: Run) -> Scores:
    other = _other_run(study, run)
    audited = audited_answers(figures.tables, study.reference)
    rows = module_scores(figures, audited, other)
    if study.scheme.tree.paths and run.scheme.label_names == study.scheme.label_names:
        rows[FINAL_LABEL] = label_score(figures, audited, other)
    return Scores(run, rows, list(_notes(study, figures, run, rows)))


def scores_data(scores: Scores) -> Data:
    rows = {
        name: {
            **flat(
                accuracy=score.accuracy,
                first_run_accuracy=score.first_accuracy,
                gap=score.gap,
                same_input_accuracy=score.same_input_accuracy,
                corpus_accuracy=score.corpus_accuracy,
                kappa=score.kappa,
            ),
            "mcnemar_p": score.p_value,
            "other_inputs": score.other_inputs,
            "unanswered": len(score.unanswered),
            "unaudited": score.unaudited,
        }
        for name, score in scores.rows.items()
    }
    label = rows.pop(FINAL_LABEL, None)
    return {"run": scores.run.name, "modules": rows, "final_label": label, "notes": scores.notes}


def _notes(study: Study, figures: StudyFigures, run: Run, rows: dict[str, Score]) -> Iterable[str]:
    if study.is_simulated:
        yield "The audited answers come from simulated judgements: no person made them."
    if run.is_baseline:
        yield f"“{run.name}” is the rule baseline."
    if figures.is_provisional():
        yield "Provisional: some seats are still empty."
    if study.run and study.design in (Study.Design.BALANCED, Study.Design.IMPORTED):
        how = "was balanced on" if study.design == Study.Design.BALANCED else "may be balanced on"
        yield (
            f"The sample {how} the answers of “{study.run.name}”, so accuracy on it is not "
            "accuracy on the corpus. The corpus column weights it back."
        )
    if study.run and study.reference == "verification" and "verification" in figures.protocols:
        yield (
            f"The audited answers come from people who were shown those of “{study.run.name}”, "
            "which favours that run."
        )
    if differing := sum(score.other_inputs for score in rows.values() if score.module):
        yield f"For {differing:,} items this run read another input than the one that was judged."
    if unanswered := sum(len(score.unanswered) for score in rows.values() if score.module):
        yield f"{unanswered:,} items are left out, because this run lacks or never asked them."


def _other_run(study: Study, run: Run) -> OtherRun:
    scheme = run.scheme
    modules = [
        name
        for name in study.modules
        if name in scheme.module_names and _alike(study.scheme.module(name), scheme.module(name))
    ]
    if not modules:
        raise Refusal(
            f"The run “{run.name}” uses the scheme {scheme.name}, "
            "which shares no module with this study."
        )
    items = list(
        study.items.filter(is_catch=False).values_list(
            "module", "sentence__paper__name", "sentence__index", "fingerprint", "inputs"
        )
    )
    found = _passages(run, {(paper, index): mark for _, paper, index, mark, _ in items})
    results = {
        result.sentence_id: result
        for chunk in chunked({passage.sentence_id for passage in found.values()})
        for result in run.results.filter(sentence__in=chunk)
    }
    labelled = {key: results[p.sentence_id] for key, p in found.items() if p.sentence_id in results}
    if not labelled:
        raise Refusal(f"The run “{run.name}” has labelled none of this study’s sentences.")
    answers = {key: answers_of(scheme, result) for key, result in labelled.items()}
    other_inputs = set()
    for name, paper, index, _, judged in items:
        if name in modules and (paper, index) in answers:
            at = found[paper, index]
            read = scheme.inputs(
                scheme.module(name), answers[paper, index], at.text, at.context, at.heading
            )
            if _squashed(read.values()) != _squashed(judged.values()):
                other_inputs.add((name, paper, index))
    labels = {key: result.label for key, result in labelled.items()}
    return OtherRun(modules, answers, labels, other_inputs)


def _passages(run: Run, fingerprints: dict[SentenceKey, int]) -> dict[SentenceKey, Passage]:
    """The same text in the same paper, preferably at the same index: the corpus may be another."""
    paper_ids = [
        pk
        for chunk in chunked({paper for paper, _ in fingerprints})
        for pk in run.corpus.papers.filter(name__in=chunk).values_list("pk", flat=True)
    ]
    wanted: dict[int, list[SentenceKey]] = {}
    for key, fingerprint in fingerprints.items():
        wanted.setdefault(fingerprint, []).append(key)
    found: dict[SentenceKey, Passage] = {}
    for passage in passages_of_papers(paper_ids):
        for key in wanted.get(fingerprint_of(passage.paper, passage.text), ()):
            if key not in found or key[1] == passage.index:
                found[key] = passage
    return found


def _alike(first: Module, second: Module) -> bool:
    return (first.kind, set(first.values), first.dimensions) == (
        second.kind,
        set(second.values),
        second.dimensions,
    )


def _squashed(texts: Iterable[str]) -> set[str]:
    return set(map(squash, texts)) - {""}
