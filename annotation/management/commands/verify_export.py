from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlpgen_site import command
from nlpgen_site.errors import Refusal

if TYPE_CHECKING:
    from annotation.exports.comparing import Findings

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
        is_whole = not (differences or findings.unconfirmed or findings.reworded)
        if options["format"] == "json":
            self.write_json({"verified": not differences, "in_full": is_whole, **asdict(findings)})
        elif not differences:
            # Format 1 is known to be worded otherwise throughout, and has a note instead.
            doubts = list(_doubts(findings)) if findings.format > 1 else []
            self.stdout.write(
                f"Verified {'only in part: ' * bool(doubts)}{path}: {findings.files} files "
                f"match their hashes, and {findings.figures:,} values in the report follow from "
                "the tables."
            )
            for line in (*doubts, *notes, *findings.corrected):
                self.stdout.write(line)
        if differences:
            raise Refusal("\n".join([f"{path} fails the check.", *_listed(differences), *notes]))


def _doubts(findings: "Findings") -> Iterator[str]:
    kinds = {"figures": findings.unconfirmed, "wording or markup": findings.reworded}
    if any(kinds.values()):
        yield (
            "What follows may come from other code, or from an edit: this NLPGen cannot tell "
            "which. To settle it, check with the versions in provenance.json, or ask for a new "
            "export."
        )
    for kind, lines in kinds.items():
        if lines:
            yield f"Not confirmed, in {kind} ({len(lines):,}):"
            yield from (f"  {line}" for line in _listed(lines))


def _listed(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return lines[:MOST_LISTED] + [f"And {rest:,} more; --format json lists them all."] * (rest > 0)
