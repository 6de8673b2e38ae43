from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.item_lists import check_writable, write_items
from annotation.models import Study
from annotation.studies.sampling import DESIGNS, SamplePlan, Unlabelled, draw_sample
from nlpgen_site import command
from nlpgen_site.command import comma_separated
from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from pipeline.models import Corpus, Run
from pipeline.scheme_store import current_version, name_or_added
from pipeline.schemes.loading import DEFAULT_SCHEME


class Command(command.Command):
    help = "Draw a sample from a run, and make a study of it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True, help="the new study's name")
        parser.add_argument("--run", help="the run to audit")
        parser.add_argument("--corpus", help="instead of --run: people alone annotate this corpus")
        parser.add_argument(
            "--scheme", default=DEFAULT_SCHEME, help="with --corpus: a name, folder or zip"
        )
        parser.add_argument(
            "--design",
            choices=DESIGNS,
            help="efficient suits conclusions (balanced; random with --corpus)",
        )
        parser.add_argument(
            "--size", type=int, default=200, help="items a module, or whole papers (200)"
        )
        parser.add_argument("--seed", type=int, default=42)
        parser.add_argument("--seats", type=int, default=3, help="people an item and protocol (3)")
        parser.add_argument("--modules", type=comma_separated, default=[], help="a,b,c (all)")
        parser.add_argument(
            "--leave-out", action="append", default=[], metavar="STUDY", help="a pilot to avoid"
        )
        parser.add_argument("--output", type=Path, help="a CSV file of module, paper and index")

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["run"]) == bool(options["corpus"]):
            raise Refusal("Name either a --run to audit, or a --corpus to annotate with no model.")
        check_writable(output := options["output"])
        source = (
            named(Run, options["run"])
            if options["run"]
            else Unlabelled(
                named(Corpus, options["corpus"]), current_version(name_or_added(options["scheme"]))
            )
        )
        plan = SamplePlan(
            size=options["size"],
            seed=options["seed"],
            seats=options["seats"],
            design=options["design"] or ("balanced" if options["run"] else "random"),
            modules=options["modules"],
            leave_out=[named(Study, name) for name in options["leave_out"]],
        )
        study = draw_sample(options["study"], source, plan)
        if output:
            write_items(output, study, study.items.values_list("module", "sentence"))
        self._summarise(study)

    def _summarise(self, study: Study) -> None:
        self.stdout.write(f"Made the study “{study}”, with {study.items.count():,} items.")
        if study.run and study.run.state != Run.State.DONE:
            self.warn("The run is unfinished, so the sample covers only what it has labelled.")
        for stratum in study.strata.order_by("pk"):
            if stratum.shortfall:
                self.stdout.write(
                    f"Short stratum: {stratum} has only {stratum.drawn:,} "
                    f"of the {stratum.wanted:,} wanted, and was taken whole."
                )
