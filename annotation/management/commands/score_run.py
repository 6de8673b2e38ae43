from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study
from annotation.reports.loading import tables_of
from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.models import Run


class Command(command.Command):
    help = "Scores a run against a study's audited answers, with no new human work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--run", required=True)
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.reports.scores_text import scores_text
        from annotation.reports.scoring import score_run, scores_data
        from annotation.stats.study import StudyFigures

        study, run = named(Study, options["study"]), named(Run, options["run"])
        scores = score_run(study, StudyFigures(tables_of(study)), run)
        if options["format"] == "json":
            self.write_json(scores_data(scores))
        else:
            self.stdout.write(scores_text(scores))
