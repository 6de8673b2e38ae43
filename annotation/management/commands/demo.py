from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.demo.contents import simulated_study
from annotation.demo.examples import judge_examples, write_examples
from annotation.demo.removing import remove_demo, was_removed
from annotation.models import Study
from nlpgen_site import command
from nlpgen_site.lookup import named


class Command(command.Command):
    help = "Add the demo (fictional papers and a table, with simulated judgements), or remove it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--again", action="store_true", help="afresh, even if it was removed")
        choice.add_argument("--remove", action="store_true")
        choice.add_argument(
            "--files",
            type=Path,
            metavar="FOLDER",
            help="write its texts, to practise on",
        )
        choice.add_argument(
            "--judge", metavar="STUDY", help="simulate the judgements of a study of those files"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["remove"]:
            remove_demo(by=None)
            self.stdout.write("Removed the demo.")
        elif options["files"]:
            write_examples(options["files"])
            self.stdout.write(f"Wrote fictional papers and a table to {options['files']}.")
        elif options["judge"]:
            judge_examples(named(Study, options["judge"]))
            self.stdout.write("Filled the seats with simulated judgements. The study says so.")
        elif options["again"] or not (simulated_study() or was_removed()):
            from annotation.demo.building import build_demo

            with self.progress("Making the demo") as progress:
                build_demo(progress)
            self.stdout.write("Added the demo.")
