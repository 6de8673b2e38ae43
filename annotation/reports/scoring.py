"""Finds a study's sentences in another run, and scores that run's answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from annotation.models import Study
from annotation.models.studies import fingerprint_of
from annotation.reports.tuning import record_scored, tuning_of
from annotation.stats.audited import audited_answers
from annotation.stats.cautions import corpus_cautions
from annotation.stats.report import Data, flat
from annotation.stats.scoring import OtherRun, Score, label_score, module_scores
from annotation.stats.study import StudyFigures
from annotation.stats.tables import SentenceKey
from annotation.stats.tuning import Tuning
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from pipeline.corpora.passages import passages
from pipeline.models import Run, Sentence
from pipeline.runs.results import answers_of
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme
from pipeline.text.squash import squash

FINAL_LABEL = "final label"


@dataclass(frozen=True)
class Scores:
    run: Run
    rows: dict[str, Score]
    """By module, and then `FINAL_LABEL` where both schemes have the same labels."""
    notes: list[str]
    tuning: dict[str, Tuning] = field(default_factory=dict)
    of_the_sample: list[str] = field(default_factory=list)
    """Those of the notes that do not bear on figures for the corpus."""

    @property
    def shown(self) -> dict[str, Score]:
        """Without a final label that only repeats one question's answers."""
        is_repeat = self.run.scheme.labelling_module is not None
        return {name: score for name, score in self.rows.items() if score.module or not is_repeat}

    def marks(self, row: str) -> list[str]:
        """The final label has those of every module."""
        own = [self.tuning[row]] if row in self.tuning else self.tuning.values()
        return list(dict.fromkeys(mark for tuning in own for mark in tuning.marks))


def score_run(study: Study, figures: StudyFigures, run: Run, only: str = "") -> Scores:
    """On every module that they share, or `only` on one."""
    other = _other_run(study, run, [only] if only else study.modules)
    audited = audited_answers(figures.tables, study.reference, figures.panels)
    rows = module_scores(figures, audited, other)
    if not only and study.scheme.tree.paths and run.scheme.label_names == study.scheme.label_names:
        rows[FINAL_LABEL] = label_score(figures, audited, other)
    record_scored(study, run)
    if run == study.run:  # The study's warnings tell of its marks.
        tuning, marked = {m: figures.tables.tuning.get(m, Tuning()) for m in other.modules}, []
    else:
        tuning = tuning_of(study, run, other.modules)
        marked = [f"“{run}” on {m}. {said}" for m, own in tuning.items() for said in own.sentences]
    balance = list(_on_balance(study))
    return Scores(
        run, rows, [*marked, *balance, *_notes(study, figures, run, rows)], tuning, balance
    )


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
            "unaudited": len(score.unaudited),
        }
        for name, score in scores.rows.items()
    }
    label = rows.pop(FINAL_LABEL, None)
    return {"run": scores.run.name, "modules": rows, "final_label": label, "notes": scores.notes}


def _on_balance(study: Study) -> Iterator[str]:
    if study.run and study.design in (Study.Design.BALANCED, Study.Design.IMPORTED):
        how = "was balanced on" if study.design == Study.Design.BALANCED else "may be balanced on"
        yield (
            f"The sample {how} the answers of “{study.run.name}”, so accuracy on it is not "
            "accuracy on the corpus. The corpus column weights it back."
        )


def _notes(study: Study, figures: StudyFigures, run: Run, rows: dict[str, Score]) -> Iterable[str]:
    if study.is_simulated:
        yield "The audited answers come from simulated judgements: no person made them."
    if run.is_baseline:
        yield f"“{run.name}” is the rule baseline."
    elif by_rules := run.settings.get("rule_modules"):
        yield f"In “{run.name}”, the rule baseline answered {', '.join(by_rules)}."
    if figures.is_provisional():
        yield "Provisional: some seats are still empty."
    if study.design == Study.Design.PAPERS:
        yield "Whole papers were drawn, so the intervals of F1 and of a change may be too narrow."
    if study.run:
        for caution in corpus_cautions(figures):
            if caution.module in ("", *rows):
                yield ": ".join(filter(None, [caution.module, caution.text]))
    if study.run and study.reference == "verification" and "verification" in figures.protocols:
        yield (
            f"The audited answers come from people who were shown those of “{study.run.name}”, "
            "which favours that run."
        )
    unaudited = {item.key for score in rows.values() for item in score.unaudited}
    panels = (p for by in figures.panels.values() for found in by.values() for p in found)
    if rejected := unaudited.intersection(p.item.key for p in panels if p.accepted is False):
        yield (
            f"Left out, because people rejected the first run’s answer and agreed on no other: "
            f"{counted(len(rejected), 'item')}. That raises the accuracies. Rule on them to "
            "bring them in."
        )
    if differing := sum(score.other_inputs for score in rows.values() if score.module):
        items = counted(differing, "item")
        yield f"For {items} “{run}” read a different input from the annotators."
    if unanswered := sum(len(score.unanswered) for score in rows.values() if score.module):
        yield f"Left out, as missing from “{run}” or never asked: {counted(unanswered, 'item')}."


def alike_modules(own: Scheme, names: Iterable[str], other: Scheme, run: str) -> list[str]:
    """Those of a study's modules that the run's scheme has too, with the same answers."""
    shared = [name for name in names if name in other.module_names]
    if modules := [name for name in shared if _alike(own.module(name), other.module(name))]:
        return modules
    raise Refusal(
        f"The run “{run}” uses the scheme {other.name}, which shares no module with this study."
    )


def _other_run(study: Study, run: Run, names: Iterable[str]) -> OtherRun:
    scheme = run.scheme
    modules = alike_modules(study.scheme, names, scheme, run.name)
    items = list(
        study.items.filter(is_catch=False).values_list(
            "module", "sentence__paper__name", "sentence__index", "inputs"
        )
    )
    ids = _sentence_ids(study, run)
    by_id = passages(ids.values())
    found = {key: by_id[pk] for key, pk in ids.items()}
    results = {
        result.sentence_id: result
        for chunk in chunked({passage.sentence_id for passage in found.values()})
        for result in run.results.filter(sentence__in=chunk)
    }
    labelled = {key: results[p.sentence_id] for key, p in found.items() if p.sentence_id in results}
    if not labelled:
        raise Refusal(f"The run “{run.name}” has labelled none of this study’s items.")
    answers = {key: answers_of(scheme, result) for key, result in labelled.items()}
    other_inputs = set()
    for name, paper, index, judged in items:
        if name in modules and (paper, index) in answers:
            read = scheme.inputs_at(scheme.module(name), answers[paper, index], found[paper, index])
            # The same texts in each other's fields are another question.
            is_moved = any(
                read[n] != judged[n] for n in scheme.fields_by_name if n in read and n in judged
            )
            if is_moved or (
                read != judged and _squashed(read.values()) != _squashed(judged.values())
            ):
                other_inputs.add((name, paper, index))
    labels = {key: result.label for key, result in labelled.items()}
    failed = {key for key, result in labelled.items() if not result.is_complete}
    return OtherRun(modules, answers, labels, other_inputs, failed)


def _sentence_ids(study: Study, run: Run) -> dict[SentenceKey, int]:
    """The same text in the same paper, preferably at the same index: the corpus may be another."""
    items = study.items.filter(is_catch=False)
    place = ("sentence__paper__name", "sentence__index")
    if run.corpus_id == study.corpus_id:
        return {(paper, index): pk for paper, index, pk in items.values_list(*place, "sentence")}
    wanted = {
        (paper, index): mark for paper, index, mark in items.values_list(*place, "fingerprint")
    }
    found = {
        (paper, index): pk
        for paper, index, pk, *texts in _sentences(run, wanted)
        if (paper, index) in wanted and fingerprint_of(paper, *texts) == wanted[paper, index]
    }
    moved = wanted.keys() - found.keys()
    elsewhere = {
        fingerprint_of(paper, *texts): pk for paper, _, pk, *texts in _sentences(run, moved)
    }
    return found | {key: elsewhere[wanted[key]] for key in moved if wanted[key] in elsewhere}


def _sentences(run: Run, keys: Iterable[SentenceKey]) -> Iterator[tuple[Any, ...]]:
    """All those of the papers that `keys` name, in the run's corpus."""
    for names in chunked({paper for paper, _ in keys}, 100):
        found = Sentence.objects.filter(paper__corpus=run.corpus_id, paper__name__in=names)
        yield from found.order_by("pk").values_list("paper__name", "index", "pk", "text", "fields")


def _alike(first: Module, second: Module) -> bool:
    return (first.kind, set(first.values), first.dimensions) == (
        second.kind,
        set(second.values),
        second.dimensions,
    )


def _squashed(texts: Iterable[str]) -> set[str]:
    return set(map(squash, texts)) - {""}
