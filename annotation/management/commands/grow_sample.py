from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.item_lists import check_writable, write_items
from annotation.models import Study
from nlpgen_site import command
from nlpgen_site.lookup import named
from nlpgen_site.plurals import counted


class Command(command.Command):
    help = "Add items to a study's sample, where they narrow its intervals most."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        amount = parser.add_mutually_exclusive_group(required=True)
        amount.add_argument("--add", type=int, metavar="N", help="items a module")
        amount.add_argument("--margin", type=float, metavar="M", help="such as 0.035, for ±3.5")
        parser.add_argument("--module", default="", help="or final_label (every module)")
        parser.add_argument("--output", type=Path, help="a CSV file of the new items")
        parser.add_argument("--dry-run", action="store_true", help="only say what it would add")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.conclusions.growing import grow_sample, plan_growth
        from annotation.conclusions.wording import growth_sentence

        study = named(Study, options["study"])
        check_writable(output := options["output"])
        growths = plan_growth(study, options["module"], options["add"], options["margin"])
        if not options["dry_run"]:
            grow_sample(study, growths)
        new = [(name, pk) for g in growths for name, ids in g.chosen.items() for pk in ids]
        if output:
            write_items(output, study, new)
        for growth in growths:
            self.stdout.write(f"{growth.question}: {growth_sentence(growth)}")
        if options["dry_run"]:
            self.stdout.write(f"It would add {counted(len(new), 'item')}. Nothing was changed.")
        else:
            advice = " Seat them with `assign`." if new else ""
            self.stdout.write(f"Added {counted(len(new), 'item')}.{advice}")
