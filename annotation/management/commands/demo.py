from argparse import ArgumentParser
from typing import Any

from annotation.demo.contents import simulated_study
from annotation.demo.removing import remove_demo, was_removed
from nlpgen_site import command


class Command(command.Command):
    help = "Add the demo (fictional papers and a table, with simulated judgements), or remove it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--again", action="store_true", help="afresh, even if it was removed")
        choice.add_argument("--remove", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["remove"]:
            remove_demo(by=None)
            self.stdout.write("Removed the demo.")
        elif options["again"] or not (simulated_study() or was_removed()):
            from annotation.demo.building import build_demo

            with self.progress("Making the demo") as progress:
                build_demo(progress)
            self.stdout.write("Added the demo.")
