from argparse import ArgumentParser
from typing import Any

from annotation.learning.command import LearningCommand


class Command(LearningCommand):
    help = "Measures how well a trained model labels papers that it has not seen."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--module", default="", help="predict this, not the final label")
        parser.add_argument("--folds", type=int, default=10, help="groups of papers; default: 10")
        parser.add_argument(
            "--ablation", action="store_true", help="try each kind of feature alone, and left out"
        )
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, **options: Any) -> None:
        source = self.source(options)

        from annotation.learning.text import validation_text
        from pipeline.training.validation import cross_validate

        settings = {name: options[name] for name in ("method", "module", "folds", "ablation")}
        with self.progress("Cross-validating") as progress:
            report = cross_validate(source, progress=progress, **settings)
        if options["format"] == "json":
            self.write_json(report)
        else:
            self.stdout.write(validation_text(report))
