from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nlpgen_site import command
from nlpgen_site.errors import Refusal

MOST_LISTED = 40


class Command(command.Command):
    help = "Checks an audited set’s hashes, and works out its figures again from its tables."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="F.zip", help="or the unpacked folder")
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, **options: Any) -> None:
        from annotation.exports.verifying import verify_export

        path = options["path"]
        with self.progress("Checking") as progress:
            findings = verify_export(path, progress)
        differences, notes = findings.differences, findings.notes
        if options["format"] == "json":
            self.write_json({"verified": not differences, **asdict(findings)})
        elif not differences:
            self.stdout.write(
                f"Verified {path}: {findings.files} files match their hashes, and "
                f"{findings.figures:,} values in the report follow from the tables."
            )
            for note in (*notes, *findings.corrected):
                self.stdout.write(note)
        if differences:
            listed, rest = differences[:MOST_LISTED], len(differences) - MOST_LISTED
            more = [f"And {rest:,} more; --format json lists them all."] if rest > 0 else []
            raise Refusal("\n".join([f"{path} fails the check.", *listed, *more, *notes]))
