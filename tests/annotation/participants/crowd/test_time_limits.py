import pytest

from annotation.participants.crowd.links import places_to_buy
from annotation.participants.pay import payments
from annotation.reports.cache import current_figures
from annotation.studies.assigning import assign
from tests.crowds import answer, finish, joined, opened, run_out_of_time, worker_of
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
