from argparse import ArgumentParser
from typing import Any

from nlpgen_site import command
from nlpgen_site.accounts.links import absolute_url, invite


class Command(command.Command):
    help = "Makes the accounts that are missing, and prints a first link for each name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME")
        parser.add_argument("--pi", action="store_true", help="make them PIs, not annotators")

    def handle(self, *args: Any, names: list[str], pi: bool, **options: Any) -> None:
        for account, path in invite(names, as_pi=pi, by=None):
            self.stdout.write(f"{account}\t{absolute_url(path)}")
