from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Worker
from annotation.participants.crowd.links import pause_link
from annotation.studies.closing import close_study
from tests.crowds import joined, opened, worker_of


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(630, "10\xa0minutes left"), (50, "under a minute left"), (-1, "Your time is up")],
)
def test_the_instructions_say_how_long_is_left(study, seconds, said):
    crowd = opened(study)
    client = joined(crowd, "id-a")
    Worker.objects.update(deadline=timezone.now() + timedelta(seconds=seconds))
    batch = worker_of(crowd, "id-a").participant.batches.order_by("pk").first()
    assert said in client.get(batch.get_absolute_url()).text


def test_a_student_who_opens_the_link_again_is_led_back_to_their_work(study, client):
    crowd = opened(study, time_limit=150)
    assert "2 h 30 min" in (page := client.get(crowd.path).text)
    assert "already joined" not in page
    assert "already joined" in joined(crowd, "id-a").get(crowd.path).text


def test_the_link_of_a_closed_study_is_not_called_open(study, pages_of):
    opened(study)
    close_study(study, None)
    page = pages_of(study).get("crowd/links/verification/").text
    assert ">Open<" not in page
    assert "Buy <" not in page


def test_a_paused_link_says_so_before_a_student_types_an_id(study, client):
    crowd = opened(study)
    assert "no new people" not in client.get(crowd.path).text
    pause_link(crowd, None)
    assert "no new people" in client.get(crowd.path).text


def test_a_worker_is_found_by_id_name_or_pseudonym(study, pages_of):
    crowd = opened(study)
    for name in ("id-x", "id-y"):
        joined(crowd, name)
    person = worker_of(crowd, "id-y").participant
    for wanted in ("-Y", person.account.username, person.pseudonym):
        [row] = pages_of(study).get(f"crowd/?id={wanted}").context["page"]
        assert row.id == "id-y"
