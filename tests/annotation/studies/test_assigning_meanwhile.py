"""Seats are dealt with no lock held, so the study may change before they are stored."""

import pytest
from django.db import connection

from annotation.models import Assignment, Study
from annotation.studies import assigning
from annotation.studies.assigning import assign, assign_by_name
from annotation.studies.blindness import record_sent
from annotation.studies.closing import close_study
from annotation.studies.workload import preview_workload
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.pending import Pending
from tests.factories import accounts, batch_of, make_study

ANN = {"ann": ["is_vague"]}


@pytest.fixture
def study(db):
    return make_study(seats=1, modules=["is_vague"])


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen once, just before the next seats are stored."""

    def arrange(happen):
        def late(pending):
            monkeypatch.undo()
            happen()
            return pending.transaction()

        monkeypatch.setattr(Pending, "transaction", late)

    return arrange


def test_nothing_is_dealt_in_a_transaction(transactional_db, study, monkeypatch):
    locked, deal = [], assigning.deal
    monkeypatch.setattr(
        assigning, "deal", lambda *given: locked.append(connection.in_atomic_block) or deal(*given)
    )
    assert preview_workload(study, "verification", ANN, None).loads[0].total == 10
    assert not Account.objects.exists()
    assign_by_name(study, "verification", ANN, None)
    assert locked == [False, False]


def test_assigning_twice_at_once_gives_the_seats_once(study, meanwhile):
    meanwhile(lambda: assign_by_name(Study.objects.get(), "verification", ANN, None))
    people, allocation = assign_by_name(study, "verification", ANN, None)
    assert (people, allocation.seatings) == ([Account.objects.get()], [])
    assert Assignment.objects.count() == batch_of("ann", "is_vague").size == 10


def test_a_batch_opened_meanwhile_keeps_its_order(study, meanwhile):
    assign(study, "verification", accounts("ann bob"))
    batch = batch_of("ann", "is_vague")
    before = list(batch.assignments.order_by("position"))
    meanwhile(lambda: record_sent(batch, []))
    assign(study, "verification", accounts("ann bob"), seats=2)
    after = list(batch.assignments.order_by("position"))
    assert (after[:5], [seat.position for seat in after]) == (before, list(range(10)))


def test_someone_exposed_meanwhile_is_refused(study, meanwhile):
    make_study(study.run, "other", seats=1, modules=["is_vague"], verification="ann")
    meanwhile(lambda: record_sent(batch_of("ann", "is_vague"), study.items.all()))
    with pytest.raises(Refusal, match="ann cannot judge this study independently"):
        assign_by_name(study, "independent", ANN, None)
    assert not study.participants.exists()


def test_someone_deactivated_meanwhile_is_refused(study, meanwhile):
    meanwhile(lambda: Account.objects.update(is_active=False))
    with pytest.raises(Refusal, match="deactivated"):
        assign(study, "verification", accounts("ann"))


def test_a_study_closed_meanwhile_makes_no_account(study, meanwhile):
    meanwhile(lambda: close_study(Study.objects.get(), None))
    with pytest.raises(Refusal, match="is closed"):
        assign_by_name(study, "verification", ANN, None)
    assert not Account.objects.exists()
