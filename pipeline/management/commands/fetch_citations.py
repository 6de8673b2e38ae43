from typing import Any

from django.core.management.base import CommandParser

from nlpgen_site import command
from nlpgen_site.lookup import named
from pipeline.analysis.citations.fetching import NO_IDS, fetch_citations
from pipeline.models import Corpus

MOST_NAMED = 20


class Command(command.Command):
    help = "Fetches citation counts from Semantic Scholar, for the papers that have none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--corpus", required=True)
        parser.add_argument(
            "--refresh", action="store_true", help="also replace the counts that papers have"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = named(Corpus, options["corpus"])
        with self.progress("Fetching") as progress:
            fetched = fetch_citations(corpus, refresh=options["refresh"], progress=progress)
        self.stdout.write(str(fetched))
        for title, names in (("Unknown", fetched.unknown), ("Without an id", fetched.without_id)):
            if names:
                more = " and others" if names[MOST_NAMED:] else ""
                self.warn(f"{title}: {', '.join(names[:MOST_NAMED])}{more}.")
        if fetched.without_id:
            self.warn(NO_IDS)
