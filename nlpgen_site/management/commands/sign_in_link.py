from argparse import ArgumentParser
from typing import Any

from nlpgen_site import command
from nlpgen_site.accounts.links import absolute_url, issue_link
from nlpgen_site.accounts.people import existing_account, set_active


class Command(command.Command):
    help = "Prints a one-time link that lets someone back in, such as a locked-out PI."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--reactivate", action="store_true", help="if it was deactivated")

    def handle(self, *args: Any, name: str, reactivate: bool, **options: Any) -> None:
        account = existing_account(name)
        if reactivate and not account.is_active:
            set_active(account, True, by=None)
        self.stdout.write(absolute_url(issue_link(account, by=None)))
