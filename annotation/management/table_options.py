"""What the commands that read columns of labels share."""

from argparse import ArgumentParser
from typing import Any

from annotation.imports.tables import TableImport
from nlpgen_site.command import Command, add_encoding
from nlpgen_site.errors import Refusal

_REPEATING = (
    ("--label", "[Q=]COL", "a model's labels for the question Q; a second one makes a second run"),
    ("--reasoning", "[Q=]COL", "the reasoning that goes with a --label"),
    ("--confidence", "[Q=]COL", "the confidence that goes with a --label"),
    ("--model", "NAME", "the model that made a run's labels, for the methods text"),
    ("--human", "[Q=]COL", "one person's blind labels"),
    ("--read", "LABEL=ANSWER", "what a label stands for, as in 0=Tie; error= makes it no label"),
)


def add_label_options(parser: ArgumentParser) -> None:
    for flag, metavar, text in _REPEATING:
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)
    parser.add_argument(
        "--random", action="store_true", help="the rows that people labelled were drawn at random"
    )
    add_encoding(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text")


def label_options(options: dict[str, Any]) -> dict[str, Any]:
    """As `TableOptions` takes them."""
    readings = {}
    for pair in options["read"]:
        label, is_pair, answer = map(str.strip, pair.rpartition("="))
        if not is_pair:
            raise Refusal(f"--read takes a pair such as 1=polite, not “{pair}”.")
        readings[label] = answer
    return {
        "id": options["id"],
        "labels": options["label"],
        "reasonings": options["reasoning"],
        "confidences": options["confidence"],
        "model_names": options["model"],
        "humans": options["human"],
        "readings": readings,
        "is_random": options["random"],
    }


def report(command: Command, made: TableImport, options: dict[str, Any]) -> None:
    if options["format"] == "text":
        command.stdout.write("\n".join(made.notes))
        return
    command.write_json(
        {
            "corpus": made.corpus.name,
            "scheme": made.scheme_version.name,
            "runs": [run.name for run in made.runs],
            "study": made.study and made.study.name,
            "notes": made.notes,
        }
    )
