"""A study's figures as plain data, ready for JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from annotation.stats.agreement import Pair
from annotation.stats.alt_test import EPSILON, AltTest
from annotation.stats.anchoring import Anchoring
from annotation.stats.cautions import cautions
from annotation.stats.estimates.scores import Scores
from annotation.stats.figure import Figure
from annotation.stats.fragments.figures import Groups, fragment_figures
from annotation.stats.fragments.report import fragments_data
from annotation.stats.kappa_report import kappas_data
from annotation.stats.kappas import codings_of
from annotation.stats.modules import ModuleFigures
from annotation.stats.order import OrderEffect
from annotation.stats.reliability import LabelFigures
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, PROTOCOLS

Data = dict[str, Any]


def report(figures: StudyFigures, groups: Groups | None = None) -> Data:
    tables = figures.tables
    filled, seats = figures.seats()
    return {
        "scheme": tables.scheme.name,
        "simulated": tables.is_simulated,
        "baseline": tables.is_baseline,
        "rule_modules": list(tables.rule_modules),
        "provisional": figures.is_provisional(),
        "seats": seats,
        "seats_filled": filled,
        "modules": {
            name: {protocol: _module(measured) for protocol, measured in by_protocol.items()}
            for name, by_protocol in figures.modules_and_composites.items()
        },
        "labels": {label.name: _label(label) for label in figures.labels},
        "end_to_end": {protocol: _end_to_end(figures, protocol) for protocol in PROTOCOLS},
        "between_protocols": flat(same_final_label=figures.same_final_label),
        "anchoring": {name: _anchoring(found) for name, found in figures.anchoring.items()},
        "order": {name: _order(found) for name, found in figures.order.items()},
        "fragments": {f.module.name: fragments_data(f) for f in fragment_figures(figures, groups)},
        "kappas": kappas_data(codings_of(figures)),
        "warnings": [asdict(caution) for caution in cautions(figures)],
    }


def flat(**figures: Figure) -> Data:
    """Each value under its name; its n, interval or reason under that name one level down."""
    return {
        **{name: figure.value for name, figure in figures.items()},
        "n": {name: figure.n for name, figure in figures.items()},
        "intervals": {name: list(f.interval) for name, f in figures.items() if f.interval},
        "undefined": {name: f.reason for name, f in figures.items() if f.value is None},
    }


def kappa_data(kappas: Mapping[Pair, Figure]) -> list[Data]:
    return [{"annotators": list(pair), "kappa": k.value, "n": k.n} for pair, k in kappas.items()]


def alt_test_data(test: AltTest) -> Data:
    return {
        "epsilon": test.epsilon,
        "winning_rate": test.winning_rate,
        "advantage_probability": test.advantage_probability,
        "passes": test.passes,
        "undefined": {"winning_rate": test.reason} if test.reason else {},
        "annotators": [asdict(contest) for contest in test.contests],
    }


def _module(figures: ModuleFigures) -> Data:
    data = {
        **flat(
            accuracy=figures.accuracy,
            accuracy_positive=figures.accuracy_positive,
            accuracy_negative=figures.accuracy_negative,
            alpha=figures.alpha,
            raw_agreement=figures.raw_agreement,
            fleiss_kappa=figures.fleiss_kappa,
            corpus_accuracy=figures.corpus_accuracy,
            corrected_share=figures.corrected_share,
        ),
        "model_share": figures.model_share,
        "items": len(figures.panels),
        "undecided": figures.undecided,
        "provisional": figures.is_provisional,
        "by_answer": {str(answer): flat(accuracy=f) for answer, f in figures.by_answer.items()},
        "prevalence": {str(answer): share for answer, share in figures.prevalence.items()},
        "confusion": {
            str(said): {str(found): count for found, count in row.items()}
            for said, row in figures.confusion.items()
        },
        "cohen_kappa": kappa_data(figures.cohen_kappas),
        "alpha_without": {name: alpha.value for name, alpha in figures.alphas_without.items()},
        "majority": {str(answer): flat(share=f) for answer, f in figures.majority_shares.items()},
    }
    if figures.scores:
        data["scores"] = _scores(figures.scores, list(map(str, figures.module.values)))
    if figures.protocol == INDEPENDENT:
        data["alt_test"] = alt_test_data(figures.alt_test(EPSILON))
    return data


def _scores(found: Scores, answers: list[str]) -> Data:
    each = zip(answers, found.precision, found.recall, found.f1, strict=True)
    return {
        **flat(
            macro_f1=found.macro_f1,
            baseline_accuracy=found.baseline_accuracy,
            baseline_macro_f1=found.baseline_macro_f1,
        ),
        "commonest": answers[found.commonest],
        "by_answer": {answer: flat(precision=p, recall=r, f1=f1) for answer, p, r, f1 in each},
        "confusion": {
            said: {answer: flat(share=f) for answer, f in zip(answers, row, strict=True)}
            for said, row in zip(answers, found.confusion, strict=True)
        },
    }


def _label(label: LabelFigures) -> Data:
    paths = [
        {
            "count": path.count,
            "product": path.product,
            "factors": [
                {"module": f.module.name, "answer": f.answer, "accuracy": f.accuracy.value}
                for f in path.factors
            ],
        }
        for path in label.paths
    ]
    return {"count": label.count, **flat(reliability=label.reliability), "paths": paths}


def _end_to_end(figures: StudyFigures, protocol: str) -> Data:
    def counted(label: str = "") -> Data:
        accuracy = figures.end_to_end(protocol, label)
        return {"items": accuracy.n, "correct": accuracy.hits, **flat(accuracy=accuracy)}

    labels = {label: counted(label) for label in figures.tables.scheme.label_names}
    return {**counted(), "provisional": figures.is_provisional(protocol), "labels": labels}


def _order(found: OrderEffect) -> Data:
    return {
        **flat(
            first_chosen=found.first_chosen,
            when_first=found.when_first,
            when_second=found.when_second,
        ),
        "binomial_p": found.p_value,
        "neither": found.neither,
        "unrecorded": found.unrecorded,
        "annotators": {who: flat(first_chosen=own) for who, own in found.by_annotator.items()},
    }


def _anchoring(found: Anchoring) -> Data:
    return {
        **flat(verification=found.verification, independent=found.independent, gap=found.gap),
        "mcnemar_p": found.p_value,
        "only_verification": len(found.only_verification),
        "only_independent": len(found.only_independent),
    }
