from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from pipeline.imports.command import ImportCommand
from pipeline.imports.labels import import_labels
from pipeline.scheme_store import name_or_added, name_or_read
from pipeline.schemes.loading import DEFAULT_SCHEME


class Command(ImportCommand):
    help = "Imports a label table, or a folder or archive of NLPGens pass files, as a run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--run", required=True, help="The new run’s name.")
        parser.add_argument(
            "--scheme", default=DEFAULT_SCHEME, help="A name, folder or zip. Default: %(default)s."
        )
        super().add_arguments(parser)
        parser.add_argument("--strict", action="store_true", help="Fail if any paper is refused.")

    def handle(self, **options: Any) -> None:
        try:
            self._import(options)
        except KeyboardInterrupt:
            if options["dry_run"]:
                raise
            advice = "Interrupted. What was stored is kept, and the same command adds the rest."
            raise CommandError(advice, returncode=130) from None

    def _import(self, options: dict[str, Any]) -> None:
        with self.progress("Importing") as progress:
            imported = import_labels(
                options["path"],
                options["corpus"],
                options["run"],
                (name_or_read if options["dry_run"] else name_or_added)(options["scheme"]),
                mapping=self.mapping(options),
                dry_run=options["dry_run"],
                progress=progress,
            )
        self.report(imported.summary, options)
