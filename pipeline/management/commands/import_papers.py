from argparse import ArgumentParser
from typing import Any

from pipeline.imports.command import ImportCommand
from pipeline.imports.papers import import_papers


class Command(ImportCommand):
    help = "Imports files, folders or archives of papers, or a sentence table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        super().add_arguments(parser)
        parser.add_argument("--strict", action="store_true", help="Fail if any file is refused.")

    def handle(self, **options: Any) -> None:
        with self.progress("Importing") as progress:
            summary = import_papers(
                options["corpus"],
                options["paths"],
                mapping=self.mapping(options),
                dry_run=options["dry_run"],
                progress=progress,
            )
        self.report(summary, options)
