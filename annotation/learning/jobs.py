"""Training and cross-validating in a worker."""

from typing import Any

from annotation.learning.sources import source_of
from annotation.learning.text import contenders, headline
from annotation.models import Study
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.lookup import named
from nlpgen_site.progress import Progress
from pipeline.engines.trained.catalogue import in_brief
from pipeline.models import Run
from pipeline.training.sources import Source


def train_job(progress: Progress, origin: str, name: str, method: str, by_id: int) -> Outcome:
    from pipeline.training.training import train

    model = train(name, _source(origin), method, starter(by_id), progress)
    return Outcome(in_brief(model), model.get_absolute_url(), "See the model")


def validation_job(progress: Progress, origin: str, **settings: Any) -> Outcome:
    from pipeline.training.validation import cross_validate

    report = cross_validate(_source(origin), progress=progress, **settings)
    # Lists, as PostgreSQL does not keep the order of an object's keys.
    details = {
        "contenders": contenders(report),
        "labels": [
            {"name": name, **found, "row": list(report["confusion"][name].values())}
            for name, found in report["labels"].items()
        ],
        "ablation": list(report.get("ablation", {}).items()),
    }
    return Outcome(headline(report), template="learning/validation.html", details=details)


def _source(origin: str) -> Source:
    """`origin` is "run:" or "study:" and a name."""
    kind, _, name = origin.partition(":")
    return source_of(named(Run, name) if kind == "run" else named(Study, name))
