from argparse import ArgumentParser
from typing import Any

from annotation.models import Study
from annotation.participants.crowd.links import places_to_buy
from annotation.participants.crowd.table import Row, table_of
from annotation.reports.terminal import columns
from nlpgen_site import command
from nlpgen_site.accounts.links import absolute_url
from nlpgen_site.lookup import named
from nlpgen_site.templatetags.formats import figure, percent

HEADER = ("Id", "Status", "Seats", "Answered", "Pace (s)", "Agreement", "Practice", "Caught")


class Command(command.Command):
    help = "List everyone who has joined a study by its crowd link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True)
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        study = named(Study, options["study"])
        rows = table_of(study)
        links = [
            {
                "protocol": crowd.protocol,
                "state": crowd.state,
                "url": absolute_url(crowd.path),
                "places": places_to_buy(crowd),
            }
            for crowd in study.crowds.order_by("-protocol")
        ]
        if options["format"] == "json":
            self.write_json({"links": links, "participants": list(map(_as_data, rows))})
            return
        for link in links:
            self.stdout.write("{protocol}: {state}, {places:,} places left, {url}".format(**link))
        if not rows:
            how = "" if links else " Open a link with “nlpgen open_crowd”."
            self.stdout.write(f"Nobody has joined.{how}")
            return
        self.stdout.write(columns("", HEADER, list(map(_as_cells, rows))))


def _as_data(row: Row) -> dict[str, Any]:
    person = row.worker.participant
    return {
        "id": row.id,
        "pseudonym": person.pseudonym,
        "protocol": row.worker.crowd.protocol,
        "status": row.status.value,
        "late": row.is_late,
        "excluded": person.is_excluded,
        "seats": row.seats,
        "answered": row.answered,
        "uncounted": row.uncounted,
        "pace": row.pace,
        "agreement": row.agreement.value,
        "practice": row.practice.value,
        "caught": row.caught.value,
    }


def _as_cells(row: Row) -> tuple[str, ...]:
    status = f"{row.status.label}{', excluded' * row.worker.participant.is_excluded}"
    shares = (percent(one.value) for one in (row.agreement, row.practice, row.caught))
    return row.id, status, f"{row.seats:,}", f"{row.answered:,}", figure(row.pace, 1), *shares
