from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports.tables import add_labels
from annotation.management import table_options
from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.imports.tables.options import TableOptions, sheet_plan_from
from pipeline.imports.tables.sheets import target_of
from pipeline.models import Corpus, Run
from pipeline.readers.tables import open_whole


class Command(command.Command):
    help = "Add people's or another model's labels to a corpus of texts, from a sheet with IDs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--corpus", required=True)
        parser.add_argument(
            "--name", required=True, help="of the new run, or of the study that people join or make"
        )
        parser.add_argument("--id", default="", metavar="COL", help="default: paper, or else id")
        parser.add_argument("--run", help="whose questions these answer; default: the first")
        parser.add_argument("--scheme", default="", help="whose questions, if there is no run")
        table_options.add_label_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        run = named(Run, options["run"]) if options["run"] else None
        target = target_of(named(Corpus, options["corpus"]), run, options["scheme"])
        chosen = TableOptions(options["name"].strip(), **table_options.label_options(options))
        with self.progress("Importing") as progress:
            table = open_whole(options["file"], chosen.headings)
            plan = sheet_plan_from(table, chosen, target.scheme_version.scheme, progress)
            made = add_labels(table, plan, target, progress=progress)
        table_options.report(self, made, options)
