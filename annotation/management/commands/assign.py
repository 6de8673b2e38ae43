import shlex
from argparse import ArgumentParser
from typing import Any

from annotation.models import Protocol, Study
from annotation.studies.assigning import assign_by_name
from nlpgen_site import command
from nlpgen_site.accounts.links import without_a_way_in
from nlpgen_site.command import comma_separated
from nlpgen_site.lookup import named
from nlpgen_site.plurals import counted


class Command(command.Command):
    help = "Share a study's items among annotators, making the accounts that are missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--protocol", required=True, choices=Protocol.values)
        parser.add_argument("--annotators", required=True, type=comma_separated, help="a,b,c")
        parser.add_argument("--modules", type=comma_separated, default=[], help="a,b,c (all)")
        parser.add_argument("--seats", type=int, help="people an item (the study's number)")

    def handle(self, *args: Any, **options: Any) -> None:
        study = named(Study, options["study"])
        roster = dict.fromkeys(options["annotators"], options["modules"] or study.modules)
        accounts, allocation = assign_by_name(study, options["protocol"], roster, options["seats"])
        loads = allocation.loads
        for account in accounts:
            trials = sum(allocation.catch_trials[account.pk, module] for module in study.modules)
            among = f", with {counted(trials, 'catch trial')} among them" if trials else ""
            self.stdout.write(f"{account}: {loads[account.pk] + trials:,} new items{among}")
        if allocation.empty_seats:
            can_lower = 0 < allocation.most_heads < allocation.most_seats
            lower = f", or use --seats {allocation.most_heads}" if can_lower else ""
            self.warn(
                f"{allocation.empty_seats:,} seats are still empty, because nobody may take two "
                f"seats of one item. Assign more people{lower}."
            )
        if names := [str(a) for a in without_a_way_in(accounts) if not a.is_pi and not a.is_demo]:
            self.stdout.write(f"To print their first links, run: nlpgen invite {shlex.join(names)}")
