import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from annotation.models import Exposure, Judgement, Participant
from annotation.participants.replacing import replace
from annotation.studies.assigning import assign
from annotation.studies.batches import reopen
from annotation.studies.closing import close_study, reopen_study
from nlpgen_site.models import Account
from tests.factories import accounts, batch_of, make_run, make_study

WAITING_FOR_A_LOCK = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
_ids = itertools.count()


class Desk:
    """One annotator's batch, worked over HTTP as the judging screen does."""

    def __init__(self, client, batch):
        self.client, self.batch, self.url = client, batch, batch.get_absolute_url()

    def post(self, **exchange):
        return self.client.post(
            f"{self.url}sync/",
            exchange,
            content_type="application/json",
            HTTP_ACCEPT="application/json",
        )

    def sync(self, **exchange):
        return self.post(**exchange).json()

    def answer(self, item, value, revision=1, id=None, **more):
        id = id or f"s{next(_ids)}"
        sent = {"id": id, "key": item["key"], "revision": revision, "value": value, **more}
        return self.sync(answers=[sent])["receipts"].get(id)

    def first(self):
        return min(self.sync()["items"], key=lambda item: item["position"])

    def finish(self, value=True):
        while items := self.sync()["items"]:
            for item in items:
                assert self.answer(item, value) == {}
        return self.client.post(f"{self.url}hand-in/")


@pytest.fixture
def desk(client_of):
    def open_desk(name, module, protocol=None, **filters):
        batch = batch_of(name, module, protocol, **filters)
        return Desk(client_of(batch.participant.account), batch)

    return open_desk


@pytest.fixture
def study(db):
    return make_study(seats=1, verification="vera", independent="ian")


def test_a_repeated_submission_counts_once(study, desk):
    vera = desk("vera", "is_vague")
    item = vera.first()
    assert vera.answer(item, True, id="same") == vera.answer(item, True, id="same") == {}
    assert Judgement.objects.count() == vera.sync()["answered"] == 1


def test_a_changed_mind_is_a_new_revision_and_a_late_repeat_does_not_undo_it(study, desk):
    vera = desk("vera", "is_vague")
    item = vera.first()
    vera.answer(item, True, id="first")
    vera.answer(item, False, revision=2, comment=" on reflection ")
    assert vera.answer(item, True, id="first") == {}
    stored = Judgement.objects.order_by("revision").values_list("value", "comment", "is_current")
    assert list(stored) == [(True, "", False), (False, "on reflection", True)]
    assert vera.sync()["answered"] == 1


def test_a_stale_tab_does_not_overwrite_an_answer(study, desk):
    vera = desk("vera", "is_vague")
    item = vera.first()
    vera.answer(item, True)
    receipt = vera.answer(item, False)
    assert "another tab" in receipt["error"]
    assert receipt["verdict"]["value"] is Judgement.objects.get().value is True


@pytest.mark.parametrize("says_what_it_replaces", [True, False])
def test_a_change_to_a_refused_answer_is_refused_too(study, desk, says_what_it_replaces):
    vera = desk("vera", "is_vague")
    item = vera.first()
    vera.answer(item, True)
    first = {"id": "b1", "key": item["key"], "revision": 1, "value": False}
    second = first | {"id": "b2", "revision": 2, "comment": "Too broad"}
    if says_what_it_replaces:
        replies = [vera.sync(answers=[a]) for a in (first, second | {"replaces": {"value": False}})]
    else:
        replies = [vera.sync(answers=[first, second])]
    assert "another tab" in replies[-1]["receipts"]["b2"]["error"]
    assert replies[-1]["stored"][item["key"]]["verdict"]["value"] is True
    assert Judgement.objects.get().value is True


def test_a_handed_in_batch_confirms_only_changes_that_end_in_what_it_holds(study, desk):
    vera = desk("vera", "is_vague")
    key = vera.first()["key"]
    vera.finish(True)
    changes = [
        {"id": f"r{revision}", "key": key, "revision": revision, "value": value}
        for revision, value in ((2, False), (3, True), (4, False))
    ]
    assert vera.sync(answers=changes)["receipts"] == {}
    assert vera.sync(answers=changes[:2])["receipts"] == {"r2": {}, "r3": {}}


@pytest.mark.parametrize("value", ["maybe", "True", 1, 0, [], {}, ""])
def test_an_answer_outside_the_scheme_is_refused(study, desk, value):
    for one in (desk("vera", "is_vague"), desk("ian", "about_outcome")):
        assert one.answer(one.first(), value)["error"]
    assert not Judgement.objects.exists()


def test_text_that_no_database_can_hold_is_refused_alone(study, desk):
    vera = desk("vera", "is_vague")
    assert "NUL" in vera.answer(vera.first(), True, comment="a\0b")["error"]
    assert vera.post(after="x").status_code == 400


def test_cannot_judge_needs_a_reason(study, desk):
    vera = desk("vera", "is_vague")
    assert "why" in vera.answer(vera.first(), None)["error"]
    assert vera.answer(vera.first(), None, comment="Garbled") == {}
    assert Judgement.objects.get().value is None


def test_a_rejected_choice_needs_another_option(db, desk):
    make_study(make_run(scheme="zoning"), size=14, seats=1, verification="vera")
    vera = desk("vera", "zone")
    item = vera.first()
    shown = item["model"]["value"]
    other = next(v for v in vera.batch.study.scheme.modules[0].values if v != shown)
    for correction in (None, shown, "nonsense"):
        assert vera.answer(item, False, correction=correction)["error"]
    assert vera.answer(item, False, correction=other) == {}
    assert Judgement.objects.get().correction == other


@pytest.mark.parametrize("page", ["", "judge/", "review/", "consent/", "practice/"])
def test_nobody_else_reaches_a_batch(study, desk, client_of, pi, page):
    vera = desk("vera", "is_vague")
    for other in (pi, Account.objects.get(username="ian")):
        assert client_of(other).get(vera.url + page).status_code == 404
        assert Desk(client_of(other), vera.batch).post().status_code == 404


def test_a_key_works_only_in_its_own_batch(study, desk):
    item = desk("vera", "is_vague").first()
    assert desk("ian", "about_outcome").answer(item, True)["error"]
    assert not Judgement.objects.exists()


def test_an_expired_sign_in_is_told_apart(study, desk):
    vera = desk("vera", "is_vague")
    vera.client.logout()
    assert vera.post().status_code == 401


def test_a_batch_is_handed_in_only_when_full_and_then_stays_as_it_is(study, desk):
    vera = desk("vera", "is_vague")
    item = vera.first()
    assert b"10 items have no answer" in vera.client.post(f"{vera.url}hand-in/").content
    vera.finish()
    assert vera.answer(item, False, revision=2) is None
    assert vera.sync()["stop"] == "This batch has been handed in."
    assert set(Judgement.objects.values_list("value", flat=True)) == {True}


def test_a_closed_study_takes_nothing(study, desk):
    vera = desk("vera", "is_vague")
    item = vera.first()
    study.closed_at = timezone.now()
    study.save()
    assert vera.answer(item, True) is None
    assert not Judgement.objects.exists()


def test_independent_batches_open_in_dependency_order(study, desk):
    def is_open(module):
        return "items" in desk("ian", module).sync()

    assert [module for module in study.modules if is_open(module)] == ["about_outcome"]
    desk("ian", "about_outcome").finish()
    assert is_open("is_vague") and is_open("sentence_embedded")
    desk("ian", "is_reporting_clause").finish()
    desk("ian", "sentence_embedded").finish()
    assert not is_open("is_generalised")
    assert (
        desk("ian", "is_generalised")
        .client.get(desk("ian", "is_generalised").url + "judge/")
        .status_code
        == 302
    )
    desk("ian", "get_target_sent").finish("Some target.")
    assert is_open("is_generalised")


def test_verification_waits_for_independent_work_on_the_same_sentences_in_any_study(db, desk):
    run = make_run()
    first = make_study(run, "first", seats=1, modules=["about_outcome"], independent="bo")
    make_study(run, "same", seats=1, modules=["about_outcome"], verification="bo")
    make_study(run, "apart", seats=1, modules=["is_vague"], verification="bo", leave_out=[first])
    assert "hand in" in desk("bo", "about_outcome", "verification").sync()["stop"]
    assert not Exposure.objects.exists()
    assert desk("bo", "is_vague").sync()["items"]
    desk("bo", "about_outcome", "independent").finish()
    assert desk("bo", "about_outcome", "verification").sync()["items"]


def test_exposure_is_recorded_for_just_what_was_sent(db, desk):
    make_study(size=50, seats=1, verification="vera")
    vera = desk("vera", "about_outcome")
    vera.client.get(vera.url)
    vera.client.get(f"{vera.url}review/")
    assert not Exposure.objects.exists()
    assert len(vera.sync()["items"]) == Exposure.objects.count() == 20


def test_blindness_is_recorded_only_where_it_was_enforced(db, desk, pi):
    study = make_study(seats=2, modules=["about_outcome"])
    assign(study, "independent", [pi, *accounts("bo")])
    assign(study, "verification", accounts("bo"))
    desk("pi", "about_outcome").finish()
    bo = desk("bo", "about_outcome", "independent")
    item = bo.first()
    bo.finish()
    marks = Judgement.objects.values_list("assignment__batch__participant__account", "is_blind")
    assert set(marks) == {(pi.pk, False), (bo.batch.participant.account_id, True)}

    reopen(bo.batch, pi)
    bo.answer(item, False, revision=2)
    bo.finish()
    desk("bo", "about_outcome", "verification").sync()
    reopen(bo.batch, pi)
    bo.answer(item, True, revision=3)
    later = Judgement.objects.filter(revision__gt=1).order_by("revision")
    assert [judgement.is_blind for judgement in later] == [True, False]


def test_work_after_a_study_is_reopened_is_not_blind_to_what_was_seen_meanwhile(db, desk, pi):
    run = make_run()
    first = make_study(run, "first", seats=1, modules=["about_outcome"], independent="bo")
    make_study(run, "same", seats=1, modules=["about_outcome"], verification="bo")
    close_study(first, pi)
    assert desk("bo", "about_outcome", "verification").sync()["items"]
    reopen_study(first, pi)
    desk("bo", "about_outcome", "independent").finish()
    assert list(Judgement.objects.values_list("is_blind", flat=True)) == [False] * 10


def test_an_answer_that_waited_for_a_study_to_close_is_not_stored(transactional_db, desk, pi):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time")
    study = make_study(seats=1, verification="vera", modules=["is_vague"])
    vera = desk("vera", "is_vague")
    item = vera.first()

    def answer():
        with closing(connection):
            return vera.answer(item, True)

    with ThreadPoolExecutor() as pool, transaction.atomic(), connection.cursor() as cursor:
        close_study(study, pi)
        receipt = pool.submit(answer)
        while not receipt.done() and not cursor.execute(WAITING_FOR_A_LOCK).fetchone():
            time.sleep(0.01)
    assert receipt.result() is None
    assert not Judgement.objects.exists()


def test_someone_who_was_replaced_still_sees_their_active_time(study, desk, pi):
    vera = desk("vera", "is_vague")
    Participant.objects.update(active_ms=25 * 60_000)
    replace(vera.batch.participant, accounts("next"), pi)
    page = vera.client.get("/batches/").text
    assert "has ended" in page and "25 min" in page


def test_a_reopened_batch_says_so(study, desk, pi):
    vera = desk("vera", "is_vague")
    vera.finish()
    reopen(vera.batch, pi)
    assert vera.client.get("/batches/").text.count("Reopened") == 1


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def active_minutes(desk):
    return Participant.objects.get(pk=desk.batch.participant_id).active_ms // 60_000


def test_time_worked_offline_counts_once_whatever_pages_came_between(study, desk):
    vera = desk("vera", "is_vague")
    Participant.objects.update(began_at=ago(60), active_at=ago(2))
    vera.client.get(f"{vera.url}judge/")
    assert active_minutes(vera) == 2
    # The screen times itself, so a reload must find no page being read.
    assert Participant.objects.get(pk=vera.batch.participant_id).active_at is None
    vera.client.get(vera.url)
    vera.client.get(f"{vera.url}judge/")
    for _ in range(2):
        vera.answer(vera.first(), True, active_ms=4 * 60_000)
    assert active_minutes(vera) == 10


def test_active_time_never_passes_the_time_since_the_start(study, desk):
    vera = desk("vera", "is_vague")
    Participant.objects.update(began_at=ago(10))
    for _ in range(2):
        vera.answer(vera.first(), True, active_ms=50 * 60_000)
    assert active_minutes(vera) == 10


def test_storing_one_answer_and_fetching_one_item_takes_few_queries(
    db, desk, django_assert_num_queries
):
    make_study(size=50, seats=1, verification="vera")
    vera = desk("vera", "about_outcome")
    item = vera.first()
    answer = {"id": "a", "key": item["key"], "revision": 1, "value": True, "active_ms": 5}
    with django_assert_num_queries(15 + connection.features.has_select_for_update):
        reply = vera.sync(answers=[answer], after=1, have=list(range(21)))
    assert [item["position"] for item in reply["items"]] == [21]
