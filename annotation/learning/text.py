"""A cross-validation, for reading in a terminal."""

from typing import Any

from annotation.reports.terminal import columns
from nlpgen_site.templatetags.formats import figure
from pipeline.models import TrainedModel

BASELINES = {
    "most_frequent": "Always the commonest label",
    "random": "Random, by the labels’ shares",
}


def headline(report: dict[str, Any]) -> str:
    return (
        f"Predicted the {report['target']} of {report['sentences']:,} items in "
        f"{report['source']}, holding out {report['papers']:,} documents "
        f"in {report['folds']} folds."
    )


def contenders(report: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The model and the baselines, each with its K and accuracy."""
    scores = {name: report[name] for name in ("kappa", "accuracy")}
    baselines = [(title, report["baselines"][name]) for name, title in BASELINES.items()]
    return [(str(TrainedModel.Method(report["method"]).label), scores), *baselines]


def validation_text(report: dict[str, Any]) -> str:
    scores = ("precision", "recall", "f1")
    sections = [
        columns(
            headline(report),
            ["", "K", "Accuracy"],
            [[name, figure(s["kappa"]), figure(s["accuracy"])] for name, s in contenders(report)],
        ),
        columns(
            "By label",
            ["Label", "Items", "Precision", "Recall", "F1"],
            [
                [label, f"{found['n']:,}", *(figure(found[score]) for score in scores)]
                for label, found in report["labels"].items()
            ],
        ),
        columns(
            "Items by the given label (rows) and the model’s (columns)",
            ["", *report["confusion"]],
            [[label, *map(str, row.values())] for label, row in report["confusion"].items()],
        ),
        columns(
            "K by kind of feature",
            ["Kind", "Alone", "Left out"],
            [
                [kind, figure(found["alone"]), figure(found["without"])]
                for kind, found in report.get("ablation", {}).items()
            ],
        ),
    ]
    return "\n\n".join(filter(None, sections))
