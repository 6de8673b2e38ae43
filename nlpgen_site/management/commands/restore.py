from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from nlpgen_site import audit, command
from nlpgen_site.backups.archives import restore
from nlpgen_site.service.database import prepare_database


class Command(command.Command):
    help = "Replaces the database with a backup. What it replaces is backed up first."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="a file made by `nlpgen backup`")

    def handle(self, *args: Any, backup: Path, **options: Any) -> None:
        replaced = restore(backup)
        prepare_database(self.warn)
        audit.log(None, f"Restored the backup {backup.name}")
        self.stdout.write(f"Restored {backup}")
        if replaced:
            self.stdout.write(f"What it replaced is in {replaced}")
