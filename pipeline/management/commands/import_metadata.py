from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from pipeline.imports.command import ImportCommand
from pipeline.imports.metadata import import_metadata
from pipeline.models import Corpus


class Command(ImportCommand):
    help = (
        "Imports a table of paper and any of title, venue, year, track, citations and covariates."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        corpus = named(Corpus, options["corpus"])
        with self.progress("Importing") as progress:
            summary = import_metadata(
                corpus,
                options["path"],
                mapping=self.mapping(options),
                dry_run=options["dry_run"],
                progress=progress,
            )
        if options["format"] == "json":
            self.write_json(asdict(summary))
        else:
            self.stdout.write(str(summary))
            if summary.unmatched:
                self.stdout.write(f"Could not match: {', '.join(summary.unmatched)}")
        if not summary.matched:
            example = corpus.papers.first()
            raise Refusal(
                f"No row names a {corpus.nouns.paper} of “{corpus}”, such as “{example}”."
            )
