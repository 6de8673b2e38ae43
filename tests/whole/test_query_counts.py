"""The busy pages take as many queries for a large study as for a small one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import batch_of, judge, make_study


@pytest.mark.parametrize(("size", "people"), [(2, "vera"), (30, "vera ben cyd dee")])
def test_they_are_pinned(pi_client, client_of, size, people):
    study = make_study(size=size, seats=1, verification=people)
    batch = batch_of("vera", "about_outcome")
    vera, seats = client_of(batch.participant.account), list(batch.assignments.all())

    def queries(client, url):
        client.get(url)  # Fills what a process keeps.
        with CaptureQueriesContext(connection) as made:
            assert client.get(url).status_code in (200, 204)
        return len([query for query in made if "FOR UPDATE" not in query["sql"]])

    for seat in seats[1:]:
        judge(seat, True)
    live = f"{study.get_absolute_url()}live/"
    version = pi_client.get(live).context["version"]
    assert {
        "batches": queries(vera, "/batches/"),
        "judging": queries(vera, f"{batch.get_absolute_url()}judge/"),
        "review": queries(vera, f"{batch.get_absolute_url()}review/"),
        "dashboard": queries(pi_client, live),
        "unchanged dashboard": queries(pi_client, f"{live}?version={version}"),
    } == {"batches": 27, "judging": 13, "review": 10, "dashboard": 11, "unchanged dashboard": 8}
