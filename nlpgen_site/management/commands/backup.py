from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from nlpgen_site import command
from nlpgen_site.backups.archives import back_up, dated_path
from nlpgen_site.service.database import prepare_database
from nlpgen_site.service.versions import applied_migrations


class Command(command.Command):
    help = "Copies the database to one file, while people go on working."
    needs_database = False  # It copies the database as it is, and does not migrate it first.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--output",
            type=Path,
            help="a new .zip file, or a folder; default: backups/ in the home",
        )

    def handle(self, *args: Any, output: Path | None, **options: Any) -> None:
        if not applied_migrations():
            prepare_database()
        path = output if output and not output.is_dir() else dated_path("nlpgen", output)
        with self.progress("Backing up") as progress:
            back_up(path, progress)
        self.stdout.write(f"Backed up to {path}")
