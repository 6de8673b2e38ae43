"""An import is worked out with no lock held, so the study may change under it."""

import itertools
import threading
from decimal import Decimal

import pytest
from django.db import connection, connections, transaction
from django.test.utils import CaptureQueriesContext

from annotation.adjudication.rulings import rule
from annotation.imports.importing import import_judgements, study_to_fill
from annotation.imports.summary import OnConflict
from annotation.models import Assignment, Batch, Exposure, Item, Judgement, Study
from annotation.studies.assigning import assign
from annotation.studies.batches import hand_in
from annotation.studies.closing import close_study
from annotation.studies.settings import set_rate, set_reference
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from tests.factories import accounts, batch_of, judge, make_corpus, make_run, make_study

MODULE = "about_outcome"


@pytest.fixture
def run(db):
    return make_run(make_corpus(papers=1, sentences=4))


@pytest.fixture
def study(run):
    return make_study(run, design="random", size=4, seats=1, modules=[MODULE], verification="ann")


@pytest.fixture
def bring(tmp_path):
    """Imports “correct” from each name for the first sentences, and calls `meanwhile` once."""

    def imported(study, meanwhile=None, names="ann", count=4, at="Storing", **options):
        rows = [
            f"verification,{MODULE},p0,{i},{n},True" for i in range(count) for n in names.split()
        ]
        table = tmp_path / "j.csv"
        table.write_text("\n".join(["protocol,module,paper,index,annotator,value", *rows]))
        due = [meanwhile] if meanwhile else []

        def progress(done, total, note=""):
            if note == at and due:
                due.pop()()

        receipt = import_judgements([table], study, **{"progress": progress, **options})
        assert not due
        return receipt

    return imported


def answer(index, *values):
    for value in values:
        judge(Assignment.objects.get(item__sentence__index=index), value)


def stored():
    current = Judgement.objects.filter(is_current=True).order_by("assignment__item__sentence")
    assert sum(Batch.objects.values_list("answered", flat=True)) == len(current)
    assert Assignment.objects.filter(is_answered=True).count() == len(current)
    return list(current.values_list("value", "source"))


@pytest.mark.parametrize("at", ["Finding the seats", "Comparing with the study", "Storing"])
@pytest.mark.parametrize("before", [(), (True,), (False,)])
@pytest.mark.parametrize("during", [(False,), (True, False)])
@pytest.mark.parametrize("on_conflict", OnConflict)
def test_an_answer_given_meanwhile_is_a_conflict_like_any_other(
    study, bring, at, before, during, on_conflict
):
    answer(0, *before)
    receipt = bring(study, lambda: answer(0, *during), at=at, on_conflict=on_conflict)
    overwrites = on_conflict == OnConflict.OVERWRITE
    assert (
        stored() == [(True, "table") if overwrites else (False, "browser")] + [(True, "table")] * 3
    )
    assert (receipt.added, receipt.already_there, len(receipt.conflicts)) == (3, 0, 1)
    history = Judgement.objects.filter(assignment__item__sentence__index=0).order_by("revision")
    assert [j.value for j in history] == [*before, *during, *[True] * overwrites]
    is_settled = on_conflict != OnConflict.REPORT
    assert bool(batch_of("ann", MODULE).handed_in_at) == receipt.handed_in == is_settled


def test_the_same_answer_given_meanwhile_stays_the_browsers(study, bring):
    receipt = bring(study, lambda: answer(0, True))
    assert (receipt.added, receipt.already_there, receipt.conflicts) == (3, 1, [])
    assert stored()[0] == (True, "browser")


def test_another_seat_answered_meanwhile_is_counted(study, bring):
    bring(study, lambda: answer(3, False), count=2)
    assert stored() == [(True, "table"), (True, "table"), (False, "browser")]


def test_a_batch_handed_in_meanwhile_stays_so(study, bring):
    def finish():
        for index in range(4):
            answer(index, False)
        hand_in(batch_of("ann", MODULE))

    receipt = bring(study, finish)
    assert (receipt.added, len(receipt.conflicts), receipt.handed_in) == (0, 4, 0)
    assert stored() == [(False, "browser")] * 4
    assert batch_of("ann", MODULE).handed_in_at


def test_a_study_closed_meanwhile_takes_nothing(study, bring):
    with pytest.raises(Refusal, match="is closed"):
        bring(study, lambda: close_study(Study.objects.get(), None))
    assert stored() == []


def test_seats_given_away_meanwhile_are_not_given_twice(run, bring):
    study = make_study(run, design="random", size=4, seats=1, modules=[MODULE])
    with pytest.raises(Refusal, match="no seat for “ann”"):
        bring(study, lambda: assign(Study.objects.get(), "verification", accounts("bob")))
    assert [account.username for account in Account.objects.all()] == ["bob"]


def test_the_same_file_imported_meanwhile_is_stored_once(study, bring):
    receipt = bring(study, lambda: bring(Study.objects.get()))
    assert (receipt.added, receipt.already_there, Judgement.objects.count()) == (0, 4, 4)


def test_an_account_made_meanwhile_is_used(run, bring):
    receipt = bring(study_to_fill("new", run), lambda: accounts("Ann"))
    assert receipt.notes == ["“ann” was taken to be “Ann”."]
    assert (receipt.added, Account.objects.count(), Study.objects.get()) == (4, 1, receipt.study)


def test_two_spellings_of_a_name_take_one_seat(run, bring):
    assert bring(study_to_fill("new", run), names="a1 A1").added == 4
    assert [item.seats for item in Item.objects.all()] == [{"verification": 1}] * 4


def test_a_name_taken_meanwhile_is_refused(run, bring):
    with pytest.raises(Refusal, match="already a study"):
        bring(study_to_fill("study", run), lambda: make_study(run, size=2))
    assert not Account.objects.exists()


def test_a_study_that_never_settles_is_refused(study, bring):
    def add_a_seat(*_):
        assign(Study.objects.get(), "verification", [], seats=next(seats))

    seats = itertools.count(2)
    with pytest.raises(Refusal, match="kept changing"):
        bring(study, progress=add_a_seat)
    assert stored() == []


def test_what_does_not_bear_on_an_import_does_not_start_it_again(study, bring):
    def go_on_working(done, total, note=""):
        notes.append(note)
        other = Study.objects.get()
        rule(other.items.first(), len(notes) % 2 == 0, "", None)
        set_rate(other, Decimal(len(notes)), "EUR", None)
        set_reference(other, "independent", None)
        audit.log(None, "Exported the audited set.", other)

    notes = []
    assert bring(study, progress=go_on_working).added == 4
    assert notes.count("Finding the items") == 1
    assert Study.objects.get().hourly_rate == len(notes)


def test_seats_lowered_meanwhile_are_not_overfilled(run, bring):
    study = make_study(run, design="random", size=4, seats=2, modules=[MODULE], verification="ann")
    with pytest.raises(Refusal, match="no seat for “bob”"):
        bring(study, lambda: assign(Study.objects.get(), "verification", [], seats=1), names="bob")


def test_a_fault_at_the_last_step_leaves_nothing(run, bring, monkeypatch):
    monkeypatch.setattr(audit, "log", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bring(study_to_fill("new", run))
    assert not any(m.objects.exists() for m in (Study, Item, Account, Judgement, Exposure))
    monkeypatch.undo()
    assert bring(study_to_fill("new", run)).added == 4


def test_others_write_at_every_step_and_see_none_of_it(transactional_db, study, bring):
    seen = []

    def write():
        with transaction.atomic():
            audit.log(None, "Something else")
            seen.append(Judgement.objects.count())
        connections.close_all()

    def progress(*_):
        assert not connection.in_atomic_block
        other = threading.Thread(target=write)
        other.start()
        other.join()
        steps.append(0)

    steps = []
    assert bring(study, progress=progress).added == 4
    assert seen == steps != []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no one write lock")
def test_the_transaction_has_as_many_statements_for_many_rows_as_for_few(transactional_db, bring):
    run = make_run(make_corpus(papers=1, sentences=600))

    def statements(name, count):
        with CaptureQueriesContext(connection) as queries:
            bring(study_to_fill(name, run), names=name, count=count)
        sql = [query["sql"] for query in queries]
        return sql[::-1].index("BEGIN IMMEDIATE")

    assert statements("many", 600) == statements("few", 3)
