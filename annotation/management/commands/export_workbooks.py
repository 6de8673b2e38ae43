from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports.workbooks.exporting import export_workbooks
from annotation.models import Study
from nlpgen_site import command
from nlpgen_site.lookup import named


class Command(command.Command):
    help = "Writes an Excel workbook for each open batch. import_judgements reads them back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--output", required=True, type=Path, metavar="DIR")
        parser.add_argument(
            "--annotators", type=command.comma_separated, default=[], help="only these: a,b,c"
        )

    def handle(self, **options: Any) -> None:
        study = named(Study, options["study"])
        with self.progress("Exporting") as progress:
            handout = export_workbooks(
                study, options["output"], options["annotators"], progress=progress
            )
        for line in (*handout.written, handout):
            self.stdout.write(str(line))
