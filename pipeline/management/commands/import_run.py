from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from nlpgen_site.command import Command as BaseCommand
from pipeline.runs.reporting import summary_lines
from pipeline.runs.transfer.importing import import_run


class Command(BaseCommand):
    help = "Takes in what export_run wrote, and creates the papers that are missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="F.zip")
        parser.add_argument("--corpus", default="", help="default: the name it had")
        parser.add_argument("--run", default="", help="default: the name it had")

    def handle(self, **options: Any) -> None:
        with self.progress("Importing") as progress:
            run = import_run(options["file"], options["corpus"], options["run"], None, progress)
        self.stdout.write("\n".join(summary_lines(run)))
