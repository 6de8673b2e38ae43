from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from annotation.models import Protocol, Study
from annotation.participants.crowd import links
from nlpgen_site import command
from nlpgen_site.accounts.links import absolute_url
from nlpgen_site.lookup import named

SETTINGS = ("items", "modules", "description", "minutes", "time_limit", "most_people", *links.CODES)


class Command(command.Command):
    help = "Open the link by which a crowd joins a study, or change its settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--protocol", required=True, choices=Protocol.values)
        parser.add_argument("--items", required=True, type=int, help="a person")
        parser.add_argument("--modules", type=command.comma_separated, help="a,b,c (all)")
        parser.add_argument("--description", help="what people read before joining")
        parser.add_argument("--minutes", type=int, help="how long people are told that it takes")
        parser.add_argument("--time-limit", type=int, help="in minutes from joining")
        parser.add_argument("--most-people", type=int, help="who may ever join")
        for name in links.CODES:
            parser.add_argument(f"--{name.replace('_', '-')}", metavar="CODE")
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        study, chosen = named(Study, options["study"]), {name: options[name] for name in SETTINGS}
        with transaction.atomic():
            crowd = links.set_up(study, options["protocol"], None, **chosen)
            links.open_link(crowd, None)
        url, places = absolute_url(crowd.path), links.places_to_buy(crowd)
        codes = {name.removesuffix("_code"): getattr(crowd, name) for name in links.CODES}
        for caution in links.cautions_about(crowd, places, url):
            self.warn(caution)
        if options["format"] == "json":
            limits = {
                name: getattr(crowd, name) for name in ("minutes", "time_limit", "most_people")
            }
            prolific = {"prolific_url": url + links.PROLIFIC_QUERY, "places": places}
            self.write_json({"url": url, **prolific, **limits, "codes": codes})
            return
        self.stdout.write(
            f"For Prolific: {url}{links.PROLIFIC_QUERY}\n"
            f"For anyone else: {url}\n"
            f"Places to buy: {places:,}. At most {crowd.most_people:,} people may join.\n"
            f"A share is said to take {crowd.minutes:,} min, and its limit is "
            f"{crowd.time_limit:,} min.\n"
            f"Codes: {', '.join(f'{ending} {code}' for ending, code in codes.items())}"
        )
