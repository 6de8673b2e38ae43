"""What the import commands share."""

from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from nlpgen_site.command import Command, add_encoding
from nlpgen_site.errors import Refusal
from pipeline.imports.summary import Summary

MOST_NOTES = 20


def pairs(given: list[str], option: str, example: str) -> dict[str, str]:
    found = {}
    for pair in given:
        name, _, value = map(str.strip, pair.partition("="))
        if not name or not value:
            raise Refusal(f"{option} takes a pair such as {example}, not “{pair}”.")
        found[name] = value
    return found


def add_columns(parser: ArgumentParser, example: str) -> None:
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="OURS=THEIRS",
        help=f"A table’s own name for a column, as in {example}. May be repeated.",
    )


class ImportCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True, help="The corpus’s name.")
        parser.add_argument("--dry-run", action="store_true", help="Check, and store nothing.")
        add_columns(parser, "text=Sentence")
        add_encoding(parser)
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def mapping(self, options: dict[str, Any]) -> dict[str, str]:
        return pairs(options["column"], "--column", "text=Sentence")

    def report(self, summary: Summary, options: dict[str, Any]) -> None:
        """Fails when nothing was usable; with --strict, when anything was refused."""
        if options["format"] == "json":
            self.write_json(asdict(summary))
        elif not summary.found_nothing:
            self.stdout.write(str(summary))
            for note in summary.notes[:MOST_NOTES]:
                self.stdout.write(note)
            if len(summary.notes) > MOST_NOTES:
                self.stdout.write("--format json gives the other notes.")
            for paper in summary.warnings:
                self.stdout.write(f"Warning for {paper}")
            for paper in summary.quarantined:
                self.stdout.write(f"Quarantined {paper}")
        if summary.found_nothing:
            raise Refusal("\n".join(["Nothing was imported.", *summary.refused]))
        for refusal in summary.refused:
            self.warn(f"Refused {refusal}")
        if summary.refused and options["strict"]:
            raise Refusal("Some of the input was refused.")
