from typing import Any

from django.core.management.base import CommandParser

from annotation.figures.loading import tables_of
from annotation.models import Study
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
        from annotation.figures.kappa_text import kappa_text
        from annotation.figures.places import places_of
        from annotation.figures.text import report_text
        from annotation.stats.fragments.figures import Groups
        from annotation.stats.kappa_report import areas_data
        from annotation.stats.kappas import codings_of
        from annotation.stats.report import report
        from annotation.stats.study import StudyFigures

        study = named(Study, options["study"])
        tables = tables_of(study)
        groups = Groups(options["reference_group"], options["other_group"], options["plurality"])
        figures = StudyFigures(tables)
        codings = codings_of(figures)
        places = places_of(study) if codings else {}
        if options["format"] == "json":
            areas = {"areas": areas_data(codings, places)} if codings else {}
            self.write_json(report(tables, groups=groups) | areas)
        else:
            kappas = kappa_text(codings, places, tables.has_model)
            self.stdout.write(report_text(study.name, figures, groups, kappas))
