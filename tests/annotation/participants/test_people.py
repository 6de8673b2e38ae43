import json
from collections import Counter

import pytest

from annotation.models import Assignment, Judgement, SetAsideJudgement
from annotation.studies.assigning import assign
from tests.factories import accounts, batch_of, judge, make_study, simulate

GATE = ["is_reporting_clause", "sentence_embedded"]


def seats_of(name, **filters):
    held = Assignment.objects.filter(batch__participant__account__username=name, **filters)
    return held.order_by("item")


def test_a_persons_page_has_their_record(pages_of, sync):
    pages = pages_of(make_study(modules=["is_vague"], verification="vera vic val"))
    said = [
        (True, 2000, ""),
        (True, 4000, ""),
        (False, 9000, "<i>Odd</i>"),
        (None, 4000, "Cut off"),
    ]
    answers = [
        {"id": s.key, "key": s.key, "revision": 1, "value": v, "active_ms": ms, "comment": c}
        for s, (v, ms, c) in zip(seats_of("vera"), said, strict=False)
    ]
    sync(batch_of("vera", "is_vague"), answers=answers)
    for name, verdicts in (("vic", [True, True, True]), ("val", [True, False, True])):
        for seat, verdict in zip(seats_of(name), verdicts, strict=False):
            judge(seat, verdict)
    item = pages.study.practice_items.create(module="is_vague", inputs={}, answer=True)
    for attempt in (1, 2):
        person = pages.study.participants.get(number=1)
        item.answers.create(participant=person, attempt=attempt, value=True, is_right=attempt > 1)

    shown = pages.get(pages.person("vera"))
    total = shown.context["total"]
    assert (shown.context["answered"], shown.context["size"]) == (4, 10)
    assert (total.pace, total.acceptance.hits, total.acceptance.n) == (4, 2, 3)
    assert shown.context["agreement"]["verification"].value == pytest.approx((1 + 0.5 + 0) / 3)
    assert "0 of 1, then 1 of 1 right" in shown.text
    assert "&lt;i&gt;Odd" in shown.text and "Cut off" in shown.text


def test_a_replacement_inherits_the_seats_and_redoes_a_half_finished_pair(pages_of, sync):
    pages = pages_of(make_study(seats=2, modules=GATE, verification="vera vic"))
    both = [s.item.sentence_id for s in seats_of("vera", item__module=GATE[0])]
    whole, half = [at for at in both if seats_of("vera", item__sentence=at).count() == 2][:2]
    for seat in (*seats_of("vera", item__sentence=whole), seats_of("vera", item__sentence=half)[0]):
        judge(seat, True)
    moving = set(seats_of("vera").exclude(item__sentence=whole).values_list("item", "seat"))
    batch = batch_of("vera", GATE[0])

    shown = pages.post(f"{pages.person('vera')}replace/", newcomers="nell")
    assert [str(account) for account, _ in shown.context["links"]] == ["nell"]
    assert set(seats_of("nell").values_list("item", "seat")) == moving
    assert [j.assignment.item.sentence_id for j in Judgement.objects.all()] == [whole, whole]
    assert SetAsideJudgement.objects.get().sentence_id == half
    assert sync(batch).status_code == 404
    assert pages.log[0] == "Recorded a drop-out, which freed 18 seats"
    assert "1 judgement set aside" in pages.get(pages.person("vera")).text


def test_the_work_is_shared_evenly_or_left_for_later(pages_of):
    pages = pages_of(make_study(seats=2, modules=["is_vague"], verification="vera vic"))
    pages.post(f"{pages.person('vera')}replace/", newcomers="nell, ned")
    assert "Left empty, for you to assign: 10" in pages.post(f"{pages.person('vic')}replace/").text
    assign(pages.study, "verification", accounts("noor"))
    held = Assignment.objects.values_list("batch__participant__account__username", flat=True)
    assert Counter(held) == {"nell": 5, "ned": 5, "noor": 10}


@pytest.mark.parametrize("successor", ["ivo", "vera"])
def test_nobody_inherits_an_item_they_hold_or_cannot_be_blind_to(pages_of, sync, successor):
    study = make_study(seats=2, modules=["is_vague"], independent="ida ivo", verification="vera")
    pages = pages_of(study)
    sync(batch_of("vera", "is_vague"))
    shown = pages.post(f"{pages.person('ida')}replace/", people=accounts(successor)[0].pk)
    assert "Choose someone else" in shown.text
    assert seats_of("ida").count() == 10 and pages.log == []


def test_exclusion_needs_a_reason_and_can_be_undone(pages_of, report_of):
    pages = pages_of(make_study(modules=["is_vague"], verification="vera vic val"))
    simulate(pages.study, 0.6)
    vera, before = pages.person("vera"), report_of(pages.study)
    assert "Give a reason" in pages.post(f"{vera}exclude/", reason=" ").text

    pages.post(f"{vera}exclude/", reason="Too fast")
    assert json.loads(report_of(pages.study)) != json.loads(before)
    assert Judgement.objects.count() == 30
    pages.post(f"{vera}restore/", reason="The clock was wrong")
    assert report_of(pages.study) == before
    assert pages.log == [
        "Excluded a person’s judgements: Too fast",
        "Restored a person’s judgements: The clock was wrong",
    ]


def test_only_an_excluded_persons_finished_work_can_be_redone(pages_of):
    pages = pages_of(make_study(seats=1, modules=["is_vague"], verification="vera"))
    simulate(pages.study)
    vera = pages.person("vera")
    pages.post(f"{vera}replace/", newcomers="nell", redo_all="on")
    assert (Judgement.objects.count(), seats_of("nell").count()) == (10, 0)

    pages.post(f"{vera}exclude/", reason="Missed every catch trial")
    pages.post(f"{vera}replace/", newcomers="nell", redo_all="on")
    assert (Judgement.objects.count(), seats_of("nell").count()) == (0, 10)
    assert SetAsideJudgement.objects.count() == 10
    assert "with 10 judgements" in pages.post(f"{vera}erase/", reach="study", name="vera").text
    assert not SetAsideJudgement.objects.exists()


def test_a_reopened_batch_takes_revisions(pages_of, sync):
    pages = pages_of(make_study(seats=1, modules=["is_vague"], verification="vera"))
    simulate(pages.study, 1)
    batch, seat = batch_of("vera", "is_vague"), seats_of("vera")[0]
    url = f"{pages.person('vera')}batches/{batch.pk}/reopen/"
    assert "Reopened" in pages.post(url).text
    assert "has not been handed in" in pages.post(url).text
    sync(batch, answers=[{"id": "a", "key": seat.key, "revision": 2, "value": False}])
    assert [j.value for j in seat.judgements.order_by("revision")] == [True, False]
    assert pages.log == ["Reopened the batch is_vague, verification"]
