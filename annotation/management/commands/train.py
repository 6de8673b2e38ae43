import shlex
from argparse import ArgumentParser
from typing import Any

from annotation.learning.command import LearningCommand
from pipeline.engines.trained.catalogue import in_brief


class Command(LearningCommand):
    help = "Trains a model on a run’s labels or a study’s audited answers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", required=True, help="the new model’s name")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        source = self.source(options)

        from pipeline.training.training import train

        with self.progress("Training") as progress:
            model = train(options["model"], source, options["method"], progress=progress)
        self.stdout.write(in_brief(model))
        self.stdout.write(
            "To use it: nlpgen annotate --corpus CORPUS --run RUN --engine trained "
            f"--model {shlex.quote(model.name)}"
        )
