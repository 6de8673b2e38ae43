from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study
from annotation.reports.loading import tables_of
from nlpgen_site import command
from nlpgen_site.lookup import named


class Command(command.Command):
    help = "Prints a study's figures, with their intervals and warnings."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--format", choices=["text", "json"], default="text")
        names = parser.add_argument_group("groups of annotators to compare on fragments")
        for option in ("--reference-group", "--other-group"):
            names.add_argument(option, type=command.comma_separated, default=[], metavar="a,b,c")
        names.add_argument(
            "--plurality", action="store_true", help="count the commonest answer as the majority"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.reports.reporting import report_as_data, report_as_text
        from annotation.stats.fragments.figures import Groups
        from annotation.stats.study import StudyFigures

        study = named(Study, options["study"])
        figures = StudyFigures(tables_of(study))
        groups = Groups(options["reference_group"], options["other_group"], options["plurality"])
        if options["format"] == "json":
            self.write_json(report_as_data(study, figures, groups))
        else:
            self.stdout.write(report_as_text(study, figures, groups))
