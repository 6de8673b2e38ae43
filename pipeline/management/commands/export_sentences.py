from argparse import ArgumentParser
from typing import Any

from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.corpora.exporting import sentence_table
from pipeline.models import Corpus
from pipeline.tables import write_csv


class Command(command.Command):
    help = "Writes every sentence of a corpus as a sentence table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True)
        parser.add_argument("--output", required=True, metavar="F.csv")

    def handle(self, **options: Any) -> None:
        corpus = named(Corpus, options["corpus"])
        write_csv(options["output"], *sentence_table(corpus))
        self.stderr.write(f"Wrote {options['output']}.", style_func=str)
