from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from nlpgen_site.command import Command as BaseCommand
from nlpgen_site.lookup import named
from pipeline.models import Run
from pipeline.runs.transfer.exporting import export_run


class Command(BaseCommand):
    help = "Writes a run, with its corpus, scheme and replies, for import_run to read elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--run", required=True)
        parser.add_argument("--output", required=True, type=Path, metavar="F.zip")

    def handle(self, **options: Any) -> None:
        run = named(Run, options["run"])
        with self.progress("Exporting") as progress:
            export_run(run, Path(options["output"]), progress)
        self.stdout.write(f"Wrote the run “{run.name}” to {options['output']}.")
