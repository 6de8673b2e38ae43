from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports.importing import import_judgements, study_to_fill
from annotation.imports.summary import OnConflict
from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.models import Run


class Command(command.Command):
    help = "Read judgement tables or annotators' workbooks into a study."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
        parser.add_argument("--study", required=True)
        command.add_encoding(parser)
        parser.add_argument("--run", help="create the study from the rows, as an audit of this run")
        parser.add_argument(
            "--on-conflict",
            choices=list(map(str, OnConflict)),
            default=OnConflict.REPORT,
            help="keep the stored answer and hand the batch in, or overwrite it with the file's",
        )
        parser.add_argument(
            "--simulated", action="store_true", help="mark the study: no person made these"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        run = named(Run, options["run"]) if options["run"] else None
        with self.progress("Importing") as progress:
            receipt = import_judgements(
                options["paths"],
                study_to_fill(options["study"], run),
                on_conflict=OnConflict(options["on_conflict"]),
                simulated=options["simulated"],
                progress=progress,
            )
        for line in (*receipt.conflicts, *receipt.notes, receipt):
            self.stdout.write(str(line))
        if receipt.is_undecided:
            self.stdout.write("To settle it, import again with --on-conflict keep or overwrite.")
