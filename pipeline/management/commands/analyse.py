from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.models import Run


class Command(command.Command):
    help = "Prints a run's labels by section, venue, year, track, citations and attributes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--run", required=True)
        parser.add_argument("--format", choices=["text", "json"], default="text")
        parser.add_argument("--study", default="", help="the source of R(L) and blind agreement")
        parser.add_argument("--output", type=Path, help="a folder for every table and chart")

    def handle(self, *args: Any, **options: Any) -> None:
        from pipeline.analysis.audit import audit_of
        from pipeline.analysis.cache import current_findings
        from pipeline.analysis.context import Context
        from pipeline.analysis.report import report, report_text
        from pipeline.analysis.saving import save_exhibits

        run = named(Run, options["run"])
        audit = audit_of(run, options["study"])
        with self.progress("Analysing") as progress:
            context = Context(run, current_findings(run, progress), audit)
        if folder := options["output"]:
            save_exhibits(context, folder)
            self.stderr.write(f"The tables and charts are in {folder}.", style_func=str)
        if options["format"] == "json":
            self.write_json(report(context))
        else:
            self.stdout.write(report_text(context))
