from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.test import Client

from annotation.participants.crowd.links import places_to_buy
from annotation.participants.pay import payments
from annotation.reports.cache import current_figures
from annotation.studies.assigning import assign
from annotation.studies.seats import counted_seats
from tests.crowds import address, answer, finish, joined, opened, run_out_of_time, worker_of
from tests.factories import accounts, make_study


@pytest.fixture
def crowd(transactional_db):
    return opened(make_study(size=4, seats=1, modules=["is_vague"]))


def counted(study):
    return len(current_figures(study).tables.judgements)


def test_late_answers_are_kept_and_paid_and_count_where_the_seat_is_still_free(crowd, listed):
    study, slow, worker = crowd.study, joined(crowd, "slow"), worker_of(crowd, "slow")
    answer(slow, worker.participant.batches.get(), most=1)
    assert places_to_buy(crowd) == 0
    run_out_of_time(worker)
    opened(study, items=2)
    finish(joined(crowd, "quick"), worker_of(crowd, "quick"))
    assert "Your time is up" in slow.get("/", follow=True).text
    assert (listed(study)["slow"]["status"], counted(study)) == ("timed_out", 3)

    assert crowd.completed_code in finish(slow, worker).text
    found = listed(study)["slow"]
    assert (found["status"], found["late"]) == ("completed", True)
    assert (found["answered"], found["seats"], found["uncounted"]) == (4, 2, 2)
    assert current_figures(study).seats() == (4, 4)
    assert counted(study) == 4
    assert [payment.answers for payment in payments(study)] == [4, 2]


def test_assign_deals_the_seats_that_have_lapsed(crowd):
    joined(crowd, "slow")
    run_out_of_time(worker_of(crowd, "slow"))
    assert len(assign(crowd.study, "verification", accounts("anna")).seatings) == 4


def test_a_half_finished_pair_lapses_whole_and_counts_again_whole(transactional_db):
    study = make_study(size=4, seats=1)
    crowd = opened(study, items=2, modules=[study.scheme.composites[0].all_of[0]])
    client, worker = joined(crowd, "w"), worker_of(crowd, "w")
    first, second = worker.participant.batches.order_by("pk")
    answer(client, first)
    assert counted(study) == 1
    places = places_to_buy(crowd)
    run_out_of_time(worker)
    assert places_to_buy(crowd) == places + 1
    assert counted(study) == 0
    answer(client, second)
    assert counted(study) == 2


def test_a_table_can_fill_the_seats_that_have_lapsed(crowd, nlpgen, tmp_path):
    joined(crowd, "slow")
    run_out_of_time(worker_of(crowd, "slow"))
    sentence, path = crowd.study.items.first().sentence, tmp_path / "table.csv"
    path.write_text(
        "protocol,module,paper,index,annotator,value\n"
        f"verification,is_vague,{sentence.paper.name},{sentence.index},anna,correct\n"
    )
    nlpgen("import_judgements", path, "--study", "study")
    assert counted(crowd.study) == 1


def test_times_that_were_never_chosen_follow_the_items(crowd):
    def times(**settings):
        changed = opened(crowd.study, **settings)
        return changed.minutes, changed.time_limit

    assert times(items=200) == (103, 309)
    assert times(items=200, minutes=400) == (400, 1200)
    assert times(items=20, time_limit=500) == (400, 500)
    assert times(items=20, minutes=10) == (10, 500)


def test_the_form_lets_untouched_times_follow_too(crowd, pages_of):
    shown = {"modules": ["is_vague"], "minutes": 5, "time_limit": 30, "practice_tries": 2}
    pages_of(crowd.study).post("crowd/links/verification/", items=200, **shown)
    crowd.refresh_from_db()
    assert (crowd.minutes, crowd.time_limit) == (103, 309)


def test_late_answers_and_newcomers_at_once_never_share_a_seat(transactional_db):
    study = make_study(size=12, seats=2, modules=["is_vague"])
    crowd = opened(study, items=4)
    slow = {name: joined(crowd, name) for name in "abcdef"}
    for name in slow:
        run_out_of_time(worker_of(crowd, name))
    assert places_to_buy(crowd) == 6

    def act(name):
        try:
            if name in slow:
                finish(slow[name], worker_of(crowd, name))
            else:
                assert Client().post(address(crowd, name)).status_code in (200, 302)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(act, "abc1d2e3f456"))
    heads = Counter(counted_seats(study).values_list("item", flat=True))
    assert max(heads.values()) == 2
    assert [payment.answers for payment in payments(study)][:6] == [4] * 6
