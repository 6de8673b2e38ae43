"""What `train` and `cross_validate` share."""

from argparse import ArgumentParser
from typing import Any

from annotation.learning.sources import source_of
from annotation.models import Study
from nlpgen_site.command import Command
from nlpgen_site.lookup import named
from pipeline.models import Run, TrainedModel
from pipeline.training.sources import Source


class LearningCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        origin = parser.add_mutually_exclusive_group(required=True)
        origin.add_argument("--run", help="learn from this run’s labels")
        origin.add_argument("--study", help="learn from this study’s audited answers")
        methods = TrainedModel.Method
        parser.add_argument(
            "--method", choices=methods.values, default=methods.SVM.value, help="default: svm"
        )

    def source(self, options: dict[str, Any]) -> Source:
        if options["run"] is not None:
            return source_of(named(Run, options["run"]))
        return source_of(named(Study, options["study"]))
