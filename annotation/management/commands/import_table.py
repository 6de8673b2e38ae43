from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports.tables import import_table
from annotation.management import table_options
from nlpgen_site import command
from nlpgen_site.errors import Refusal
from pipeline.imports.tables.options import TableOptions, plan_from
from pipeline.readers.tables import open_whole
from pipeline.schemes.scheme import Format


class Command(command.Command):
    help = "Make a corpus, a scheme, runs and a study from a table of texts and labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        def repeating(flag: str, metavar: str, text: str) -> None:
            parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)

        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--name", required=True, help="of the corpus, scheme, run and study")
        repeating("--text", "COL", "a text that is judged; a nested key is written data.text")
        parser.add_argument("--id", default="", metavar="COL", help="each row's name")
        parser.add_argument("--cluster", default="", metavar="COL", help="what groups rows")
        table_options.add_label_options(parser)
        repeating("--question", "[Q=]TEXT", "the question as annotators read it")
        repeating("--answers", "[Q=]A,B", "its answers; a scale is written 'low<mid<high'")
        repeating("--leave-out", "COL=VALUE", "leave out the rows that have this value")
        repeating("--markdown", "COL", "show this text as Markdown")
        repeating("--code", "COL", "show this text as code")
        parser.add_argument(
            "--compare",
            default="",
            metavar="COL[=A],COL[=B]",
            help="two texts to show side by side, and the answer that names each",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        leave_out: dict[str, list[str]] = {}
        for pair in options["leave_out"]:
            heading, is_pair, value = pair.partition("=")
            if not is_pair:
                raise Refusal(f"--leave-out takes a pair such as answer=reject, not “{pair}”.")
            leave_out.setdefault(heading, []).append(value)
        chosen = TableOptions(
            name=options["name"].strip(),
            texts=options["text"],
            questions=options["question"],
            answers=options["answers"],
            cluster=options["cluster"],
            leave_out=leave_out,
            formats={h: f for f in (Format.MARKDOWN, Format.CODE) for h in options[f.value]},
            compare=command.comma_separated(options["compare"]),
            **table_options.label_options(options),
        )
        with self.progress("Importing") as progress:
            table = open_whole(options["file"], chosen.headings)
            made = import_table(table, plan_from(table, chosen, progress), progress=progress)
        table_options.report(self, made, options)
