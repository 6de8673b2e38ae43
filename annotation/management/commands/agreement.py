from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from nlpgen_site import command


class Command(command.Command):
    help = "Measures agreement in any table with the columns item, annotator and value."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--level", choices=["nominal", "ordinal", "interval", "ratio"], default="nominal"
        )
        parser.add_argument("--order", default="", help="ordinal words, lowest first: low,mid,high")
        parser.add_argument(
            "--model",
            default="",
            help="the annotator that is a model, for the Alternative Annotator Test",
        )
        parser.add_argument("--epsilon", type=float, help="the model's allowance (default 0.1)")
        command.add_encoding(parser)
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.reports.ratings import ratings_report
        from annotation.reports.ratings_text import ratings_text
        from annotation.stats.alt_test import EPSILON

        found = ratings_report(
            options["file"],
            level=options["level"],
            order=[word.strip() for word in options["order"].split(",") if word.strip()],
            model=options["model"].strip(),
            epsilon=EPSILON if options["epsilon"] is None else options["epsilon"],
        )
        for warning in found.warnings:
            self.warn(warning)
        if options["format"] == "json":
            self.write_json(found.data())
        else:
            self.stdout.write(ratings_text(found))
