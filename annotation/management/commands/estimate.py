from argparse import ArgumentParser
from typing import Any

from annotation.models import Protocol, Study
from nlpgen_site import command
from nlpgen_site.command import comma_separated
from nlpgen_site.lookup import named

LISTS = {
    "groups": ("A,B", "two values of --by, for A less B"),
    "predictors": ("COL,COL", "covariates for a regression"),
    "categorical": ("COL,COL", "covariates whose numbers are only names"),
    "systems": ("COL[,COL]", "for win rates: what names the system on each side of a pair"),
    "sides": ("A,B", "for win rates: the answers that prefer the first side and the second"),
}


class Command(command.Command):
    help = "Print what is true of a study's corpus, allowing for the model's errors."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--module", default="", help="or final_label (that, or the first)")
        parser.add_argument("--by", default="", metavar="COL", help="a covariate to group by")
        parser.add_argument("--answer", default="", help="the outcome to compare or predict")
        for name, (metavar, help) in LISTS.items():
            parser.add_argument(
                f"--{name}", type=comma_separated, default=[], metavar=metavar, help=help
            )
        parser.add_argument("--family", choices=["linear", "logistic"], default="")
        parser.add_argument(
            "--cluster", metavar="COL", help='or paper, or "" (the cluster column, else paper)'
        )
        parser.add_argument("--people", choices=["audited", *Protocol.values], default="audited")
        parser.add_argument("--save", metavar="NAME", help="keep it for the audited set")
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.conclusions.estimating import estimate, save_conclusion
        from annotation.stats.conclusions.query import Query

        study = named(Study, options["study"])
        query = Query(**{name: options[name] for name in Query.model_fields})
        shown = estimate(study, query)
        if options["save"] is not None:
            save_conclusion(study, options["save"], query)
        if options["format"] == "json":
            self.write_json(shown.data())
        else:
            self.stdout.write(shown.text())
