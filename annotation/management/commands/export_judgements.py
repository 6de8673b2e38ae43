from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.models import Study
from nlpgen_site import command
from nlpgen_site.lookup import named
from nlpgen_site.plurals import counted
from pipeline.tables import write_csv


class Command(command.Command):
    help = "Writes the judgements behind a study’s figures, with names and comments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--output", required=True, type=Path, metavar="F.csv")

    def handle(self, **options: Any) -> None:
        from annotation.exports.judgements import judgement_sheets
        from annotation.exports.layout import Options
        from annotation.reports.loading import tables_of

        study = named(Study, options["study"])
        sheet, *_ = judgement_sheets(study, tables_of(study), Options(names=True, comments=True))
        write_csv(options["output"], list(sheet.columns), sheet.rows())
        self.stdout.write(f"Wrote {counted(sheet.size, 'judgement')} to {options['output']}.")
