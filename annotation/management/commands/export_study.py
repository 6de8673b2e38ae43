from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.exports.layout import Options
from annotation.exports.publication import as_options, on_offer, remember
from annotation.models import Study
from nlpgen_site import command
from nlpgen_site.lookup import named


class Command(command.Command):
    help = "Writes a study’s audited set: one zip that a reviewer can check."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--output", required=True, type=Path, metavar="F.zip")
        parser.add_argument(
            "--run", default="", help="an improved run, to add its labels and scores"
        )
        for option, effect in (
            ("--names", "give annotators’ account names, not pseudonyms"),
            ("--comments", "include annotators’ comments and the notes on rulings"),
            ("--reasoning", "include the reasoning for the whole run, not only the sample’s"),
        ):
            parser.add_argument(option, action="store_true", help=effect)
        details = parser.add_argument_group("for publication; the study remembers them")
        details.add_argument(
            "--licence", "--license", help="of the judgements and labels: a name or a web address"
        )
        details.add_argument("--creator", help="one or more people, with semicolons between them")
        details.add_argument(
            "--organisation", "--organization", help="if one is a creator too, or instead"
        )
        details.add_argument("--url", help="the address where the set will be published")

    def handle(self, **options: Any) -> None:
        from annotation.exports.bundling import export_study

        study, path = named(Study, options["study"]), options["output"]
        remember(study, options)
        with self.progress("Exporting") as progress:
            exported = export_study(study, path, Options.model_validate(options), None, progress)
        self.stdout.write(f"Wrote {path}.\n{exported}")
        if offer := on_offer(study):
            self.stdout.write(f"To use those of “{offer.study}”, add: {as_options(offer)}")
        elif exported.lacking:
            self.stdout.write("The options are --licence, --creator or --organisation, and --url.")
