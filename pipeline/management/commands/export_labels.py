from argparse import ArgumentParser
from typing import Any

from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.models import Run
from pipeline.runs.exporting import label_header, label_rows
from pipeline.tables import write_csv


class Command(command.Command):
    help = "Writes a run’s answers, reasoning and final labels as a label table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--run", required=True)
        parser.add_argument("--output", required=True, metavar="F.csv")

    def handle(self, **options: Any) -> None:
        run = named(Run, options["run"])
        write_csv(options["output"], label_header(run), label_rows(run))
        self.stderr.write(f"Wrote {options['output']}.", style_func=str)
        if run.is_baseline:
            self.warn("These labels are the rule baseline’s, not a language model’s.")
        if run.state != Run.State.DONE:
            self.warn(f"The run is {run.state}, so the table holds only what it has labelled.")
