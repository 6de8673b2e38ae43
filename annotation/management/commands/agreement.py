from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from nlpgen_site import command
from pipeline.imports.command import add_columns, pairs


class Command(command.Command):
    help = "Measures agreement in a table with a row for each rating, or a column for each person."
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
        parser.add_argument(
            "--annotators",
            default="",
            metavar="COL,COL",
            help="a column for each annotator, in a table with a row for each item",
        )
        parser.add_argument(
            "--missing",
            action="append",
            default=[],
            metavar="WORD",
            help="a value that means there is none, such as None or 99. May be repeated.",
        )
        add_columns(parser, "value=label")
        command.add_encoding(parser)
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.reports.ratings import ratings_report
        from annotation.reports.ratings_table import Layout
        from annotation.reports.ratings_text import ratings_text
        from annotation.stats.alt_test import EPSILON

        found = ratings_report(
            options["file"],
            level=options["level"],
            order=command.comma_separated(options["order"]),
            model=options["model"].strip(),
            epsilon=EPSILON if options["epsilon"] is None else options["epsilon"],
            layout=Layout(
                annotators=command.comma_separated(options["annotators"]),
                missing=options["missing"],
                columns=pairs(options["column"], "--column", "value=label"),
            ),
        )
        for warning in found.warnings:
            self.warn(warning)
        if options["format"] == "json":
            self.write_json(found.data())
        else:
            self.stdout.write(ratings_text(found))
