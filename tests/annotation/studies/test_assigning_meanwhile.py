"""Seats are dealt with no lock held, so the study may change before they are stored."""

import pytest
from django.db import connection

from annotation.models import Assignment, Judgement, Study
from annotation.participants import replacing
from annotation.participants.excluding import exclude, restore
from annotation.participants.replacing import OVERTAKEN, REDONE, replace
from annotation.studies import assigning
from annotation.studies.assigning import assign, assign_by_name
from annotation.studies.blindness import record_sent
from annotation.studies.closing import close_study
from annotation.studies.workload import preview_workload
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.pending import Pending
from tests.factories import accounts, batch_of, judge, make_study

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


@pytest.fixture
def leaver(study):
    """Ann, who has answered the first three of her ten items."""
    assign(study, "verification", accounts("ann"))
    for seat in seats_of("ann")[:3]:
        judge(seat, True)
    return study.participants.get()


def seats_of(name):
    batch = batch_of(name, "is_vague")
    seats = list(batch.assignments.order_by("position"))
    assert [seat.position for seat in seats] == list(range(batch.size))
    assert sum(seat.is_answered for seat in seats) == batch.answered
    return seats


def test_a_handover_is_dealt_outside_a_transaction(transactional_db, leaver, monkeypatch):
    locked, deal = [], replacing.deal
    monkeypatch.setattr(
        replacing, "deal", lambda *given: locked.append(connection.in_atomic_block) or deal(*given)
    )
    assert str(replace(leaver, [], None, newcomers=["bob", "Bob"])) == "bob takes over 7 items."
    assert locked == [False]


@pytest.mark.parametrize(
    ("redo_all", "kept", "reasons"), [(False, 3, [OVERTAKEN]), (True, 0, [REDONE] * 4)]
)
def test_what_a_leaver_answers_meanwhile_is_kept_on_record(
    leaver, meanwhile, redo_all, kept, reasons
):
    exclude(leaver, "Too fast", None)
    meanwhile(lambda: judge(seats_of("ann")[5], False, comment="late"))
    handover = replace(leaver, accounts("bob"), None, redo_all)
    set_aside = list(leaver.set_aside.order_by("pk"))
    assert ([each.reason for each in set_aside], handover.set_aside) == (reasons, len(reasons))
    assert (set_aside[-1].value, set_aside[-1].comment) == (False, "late")
    assert (Judgement.objects.count(), len(seats_of("bob"))) == (kept, 10 - kept)


def test_work_is_not_redone_for_someone_restored_meanwhile(leaver, meanwhile):
    exclude(leaver, "Too fast", None)
    meanwhile(lambda: restore(Study.objects.get().participants.get(), "A mistake", None))
    with pytest.raises(Refusal, match="Exclude ann"):
        replace(leaver, [], None, redo_all=True, newcomers=["bob"])
    assert (Account.objects.count(), len(seats_of("ann"))) == (1, 10)


def test_a_newcomer_takes_over_both_protocols_as_one_person(study):
    assign(study, "independent", accounts("ann"))
    assign(study, "verification", accounts("ann"))
    replace(study.participants.get(), [], None, newcomers=["bob"])
    bob = study.participants.get(account__username="bob")
    assert list(bob.batches.values_list("size", flat=True)) == [10, 10]
