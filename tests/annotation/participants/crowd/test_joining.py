import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError
from django.db import connections
from django.test import Client
from lxml import html

from annotation.models import Assignment, Crowd, Worker
from annotation.onboarding.consent import publish_consent
from annotation.participants.crowd import joining, links
from annotation.studies.assigning import assign
from annotation.studies.closing import close_study
from annotation.studies.seats import counted_seats
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from tests.crowds import address, answer, finish, follow, joined, opened, worker_of
from tests.factories import accounts, make_study


def heads(study):
    taken = Counter(counted_seats(study).values_list("item", flat=True))
    return [taken[pk] for pk in study.items.values_list("pk", flat=True)]


def test_the_commands_open_a_link_and_list_who_joined(study, nlpgen, listed):
    options = ("--study", "study", "--protocol", "verification", "--items", 4)
    said = json.loads(nlpgen("open_crowd", *options, "--format", "json"))
    url, client = f"{urlsplit(said['url']).path}?PROLIFIC_PID={'a' * 24}&SESSION_ID=b", Client()
    assert said["places"] == 4
    assert "Join the study" in client.get(url).text
    assert not listed(study)
    assert not Account.objects.exists()

    follow(client, url)
    assert listed(study)["a" * 24]["seats"] == 4
    assert f"{said['url']}?PROLIFIC_PID=" in nlpgen("open_crowd", *options)
    assert "3 places left" in nlpgen("crowd", "--study", "study")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--items 0", "Items a person must be from 1"),
        ("--items 4 --modules nothing", "no module “nothing”"),
        ("--items 4 --minutes 30 --time-limit 5", "shorter than the 30 minutes"),
        ("--items 4 --full-code A --failed-code a", "a code of its own"),
        ("--items 4 --full-code a&b", "letters and digits"),
    ],
)
def test_bad_settings_open_nothing(study, nlpgen, options, message):
    with pytest.raises(CommandError, match=message):
        nlpgen("open_crowd", "--study", "study", "--protocol", "independent", *options.split())
    assert not Crowd.objects.exists()


@pytest.mark.parametrize("items", [4, 7, 25])
def test_the_places_to_buy_fill_every_seat_evenly_and_keep_pairs_together(db, items):
    study = make_study(size=4, seats=2)
    crowd = opened(study, items=items)
    for number in range(links.places_to_buy(crowd)):
        joining.join(crowd, joining.Visitor(f"w{number}"))
        assert max(heads(study)) - min(heads(study)) <= 1
    assert set(heads(study)) == {2}
    assert Assignment.objects.filter(batch__participant__number=1).count() == items
    one, other = study.scheme.composites[0].all_of
    paired = counted_seats(study).filter(item__in_cohort=True)
    held = paired.values_list("item__sentence", "batch__participant")
    assert set(held.filter(item__module=one)) == set(held.filter(item__module=other)) != set()

    full = follow(Client(), address(crowd, "late"))
    assert f"complete?cc={crowd.full_code}" in full.text
    assert not Account.objects.filter(crowd_id="late").exists()


def test_a_crowd_takes_only_the_seats_that_named_annotators_left(study):
    assign(study, "verification", accounts("anna"))
    crowd = opened(study, items=8)
    assert links.places_to_buy(crowd) == 1
    joined(crowd, "w")
    assert set(heads(study)) == {2}


def test_people_who_join_at_once_get_different_seats(transactional_db):
    study = make_study(size=8, seats=2, modules=["is_vague"])
    crowd = opened(study)

    def join(name):
        try:
            return Client().post(address(crowd, name)).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(join, "aabcdefgh")) == {200, 302}
    assert Worker.objects.count() == 4
    assert set(heads(study)) == {2}


def test_coming_back_needs_the_cookie_or_the_first_session_id(study, listed):
    crowd = opened(study)
    own = joined(crowd, "w")
    batch = worker_of(crowd, "w").participant.batches.get()
    assert "Hand in every batch" in follow(own, address(crowd, "w", "another")).text
    for session in ("another", "", "{{%25SESSION_ID%25}}"):
        stranger = Client()
        assert follow(stranger, address(crowd, "w", session)).status_code == 403
        assert stranger.get(batch.get_absolute_url()).url.startswith("/sign-in/")
    elsewhere = Client()
    follow(elsewhere, address(crowd, "W", "session-w"))
    assert crowd.completed_code in finish(elsewhere, worker_of(crowd, "w")).text
    assert crowd.completed_code in follow(Client(), address(crowd, "w")).text
    assert [person["seats"] for person in listed(study).values()] == [4]


def test_guessing_a_session_id_is_slowed(study):
    crowd = opened(study)
    own = joined(crowd, "w")
    codes = [Client().post(address(crowd, "w", f"guess{n}")).status_code for n in range(6)]
    assert codes == [403] * 5 + [429]
    assert own.post(address(crowd, "w")).status_code == 302


def test_a_student_types_an_id_and_gets_a_private_address(study):
    crowd = opened(study)
    for bad in ("=1+1", "two words", "a,5", "x" * 65, "a\0", ""):
        assert "An id is up to 64" in follow(Client(), crowd.path, id=bad).text
    page = follow(Client(), crowd.path, id=" S123 ")
    private = str(next(iter(page.context["messages"]))).split()[-1]
    assert follow(Client(), crowd.path, id="s123").status_code == 403
    client = Client()
    follow(client, private)
    ending = finish(client, worker_of(crowd, "s123")).text
    assert crowd.completed_code in ending
    assert "prolific" not in ending.lower()


def test_a_second_click_on_join_finds_the_same_share(study):
    crowd = opened(study)
    form = dict(html.fromstring(Client().get(crowd.path).text).forms[0].form_values()) | {"id": "s"}
    first, second = (Client().post(crowd.path, form).url for _ in range(2))
    assert first == second == worker_of(crowd, "s").participant.batches.get().get_absolute_url()


def test_a_typed_id_never_becomes_a_named_account(study, pi, pi_client):
    [anna], crowd = accounts("anna"), opened(study)
    for name in ("pi", "anna"):
        assert joined(crowd, name).get("/studies/").status_code == 403
    assert not pi.participations.exists()
    assert not anna.participations.exists()

    account = worker_of(crowd, "pi").participant.account
    for action in ("make-pi", "link"):
        assert "came by a crowd’s link" in pi_client.post(f"/people/{account.pk}/{action}/").text
    with pytest.raises(Refusal, match="came by a crowd’s link"):
        assign(study, "independent", [account])
    for page in ("/people/", f"{study.get_absolute_url()}annotators/"):
        assert account.username not in pi_client.get(page).text


def test_an_id_typed_at_another_link_opens_nothing_of_its_owner(study):
    first = opened(study)
    second = opened(make_study(study.run, "second", size=30, modules=["is_vague"]))
    own, batch = joined(first, "w"), worker_of(first, "w").participant.batches.get()
    answer(own, batch)
    impostor = Client()
    follow(impostor, address(second, "w", "other"))
    assert impostor.get(f"{batch.get_absolute_url()}review/").status_code == 404
    assert impostor.post(f"{batch.get_absolute_url()}hand-in/").status_code == 404
    assert batch.get_absolute_url() not in impostor.get("/", follow=True).text
    assert follow(impostor, address(first, "w", "other")).status_code == 403


@pytest.mark.parametrize("protocol", ["verification", "independent"])
def test_one_id_never_meets_a_text_twice_across_studies(study, protocol):
    again = make_study(study.run, "again", size=8, seats=2, modules=["is_vague"])
    first, second = opened(study, items=6), opened(again, protocol, items=6)
    client = joined(first, "w")
    answer(client, worker_of(first, "w").participant.batches.get())
    follow(client, address(second, "w"))
    texts = Assignment.objects.values_list("item__fingerprint", flat=True)
    assert len(texts) == len(set(texts)) == 8


def test_the_other_link_of_a_study_gives_no_second_share(study):
    client = joined(opened(study), "w")
    page = follow(client, address(opened(study, "independent"), "w"))
    assert "takes part once" in page.text
    assert Worker.objects.count() == 1


def test_the_link_is_off_until_opened_and_can_be_paused_and_replaced(study, pages_of):
    pages, link = pages_of(study), "crowd/links/verification/"
    made = pages.post(link, modules=["is_vague"], items=4, practice_tries=2)
    crowd = Crowd.objects.get()
    assert "<strong>4 places</strong>" in made.text
    assert Client().post(address(crowd, "w")).status_code == 404

    pages.post(f"{link}switch/", open="")
    own = joined(crowd, "w")
    pages.post(f"{link}switch/", pause="")
    assert "not taking new people" in Client().post(address(crowd, "new")).text
    assert Client().post(address(crowd, "w")).status_code == 302

    pages.post(f"{link}switch/", replace="")
    assert Client().post(address(crowd, "w")).status_code == 404
    assert crowd.completed_code in finish(own, worker_of(crowd, "w")).text
    assert Worker.objects.count() == 1


def test_joining_is_limited_in_number_and_rate_and_ends_with_the_study(study, monkeypatch):
    crowd = opened(study, most_people=1)
    own = joined(crowd, "a")
    assert crowd.full_code in Client().post(address(crowd, "b")).text
    opened(study, most_people=5)
    monkeypatch.setattr(joining, "MOST_JOINS_A_MINUTE", 1)
    assert Client().post(address(crowd, "b")).status_code == 429
    close_study(study, None)
    assert "not taking new people" in Client().post(address(crowd, "b")).text
    assert "has been closed" in own.get("/", follow=True).text
    assert Worker.objects.count() == 1


def test_declining_consent_ends_in_its_code_and_frees_the_seats(study, listed):
    publish_consent(study, "May we?", None)
    crowd, client = opened(study), Client()
    assert "I do not agree" in follow(client, address(crowd, "w")).text
    ending = client.post(f"{worker_of(crowd, 'w').get_absolute_url()}decline/", follow=True)
    assert f"complete?cc={crowd.declined_code}" in ending.text
    assert crowd.declined_code in follow(Client(), address(crowd, "w")).text
    assert set(heads(study)) == {0}
    assert listed(study)["w"]["status"] == "declined"


def test_failing_practice_ends_in_its_code_and_frees_the_seats(study, listed):
    study.asks_practice, study.pass_mark = True, 100
    study.save()
    item = study.practice_items.create(module="is_vague", inputs={"sentence": "S"}, answer=True)
    crowd = opened(study)
    client, worker = joined(crowd, "w"), worker_of(crowd, "w")
    url = f"{worker.participant.batches.get().get_absolute_url()}practice/"
    client.post(url, {"item": item.pk, "attempt": 1, "value": "false"})
    assert listed(study)["w"]["seats"] == 4
    last = client.post(url, {"item": item.pk, "attempt": 2, "value": "false"})
    assert f'href="{worker.get_absolute_url()}"' in last.text
    assert crowd.failed_code in client.get(worker.get_absolute_url()).text
    assert set(heads(study)) == {0}
    assert listed(study)["w"]["practice"] == 0
