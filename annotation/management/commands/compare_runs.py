from argparse import ArgumentParser
from typing import Any

from annotation.models import Study
from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.models import Run


class Command(command.Command):
    help = "Compares runs against a study's audited answers, for the whole corpus."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--runs", required=True, type=command.comma_separated, metavar="A,B")
        parser.add_argument("--against", metavar="RUN", help="the run to test against (the first)")
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.comparing.comparison import compare_runs
        from annotation.comparing.sensitivity import sensitivity_tables
        from annotation.comparing.tables import comparison_table, reasons
        from annotation.reports.cache import current_figures
        from annotation.reports.terminal import bullets, columns

        study = named(Study, options["study"])
        runs = [named(Run, name) for name in options["runs"]]
        against = named(Run, options["against"]) if options["against"] else None
        found = compare_runs(study, current_figures(study), runs, against)
        if options["format"] == "json":
            self.write_json(found.data())
            return
        tables = [comparison_table(found, by_title=False), *sensitivity_tables(study, runs)]
        blocks = [columns(table.caption, table.header, table.rows) for table in tables]
        self.stdout.write("\n\n".join([*blocks, bullets([*reasons(found), *found.notes])]).strip())
