import json

import pytest

from annotation.models import Ruling
from annotation.reports.loading import tables_of
from annotation.studies.sampling import Unlabelled
from tests.factories import judge, make_run, make_study, simulate

VERDICTS = [
    (True, True, True),
    (True, True, False),
    (False, False, False),
    (True, True, None),
    (True, False, None),
    (True, True, True),
]


@pytest.fixture
def pages(pages_of):
    pages = pages_of(make_study(modules=["is_vague"], verification="vera vic val"))
    pages.items = list(pages.study.items.order_by("pk"))
    for item, verdicts in zip(pages.items, VERDICTS, strict=False):
        for seat, verdict in zip(item.assignments.order_by("batch"), verdicts, strict=True):
            judge(seat, verdict, comment="Garbled" if verdict is None else "")
    pages.items[5].assignments.filter(seat=1).update(is_flagged=True)
    return pages


def queue(pages, **query):
    places = {item.pk: place for place, item in enumerate(pages.items)}
    rows = pages.get("adjudication/", **query).context["rows"]
    return {places[dispute.item_id]: " ".join(dispute.causes) for dispute, *_ in rows}


def test_the_queue_says_why_each_item_is_in_it(pages):
    assert queue(pages) == {
        1: "split",
        2: "rejected",
        3: "cannot_judge",
        4: "undecided split cannot_judge",
        5: "flagged",
    }
    assert list(queue(pages, cause="split")) == [1, 4]
    pages.post(f"{pages.person('val')}exclude/", reason="Hasty")
    assert list(queue(pages, cause="split")) == [4]


def test_an_items_page_has_everyones_answers_and_comments(pages):
    shown = pages.get(f"adjudication/{pages.items[4].pk}/")
    said = {str(o.participant): o.words.split(",")[0] for o in shown.context["opinions"]}
    assert said == {"vera": "Correct", "vic": "Incorrect", "val": "Cannot judge"}
    assert "Garbled" in shown.text and "is_vague-cue" in shown.text


def test_the_latest_ruling_stands_and_changes_no_figure(pages, report_of):
    before, item = json.loads(report_of(pages.study)), pages.items[1]
    url = f"adjudication/{item.pk}/"
    assert "is not an answer" in pages.post(url, choice="Perhaps").text
    pages.post(url, choice="Yes")
    pages.post(url, choice="No", note="On reflection")

    assert list(tables_of(pages.study).rulings.values()) == [False]
    assert item.rulings.count() == 2
    assert json.loads(report_of(pages.study)) == before
    assert 1 not in queue(pages) and list(queue(pages, state="ruled")) == [1]
    pages.post(f"{url}withdraw/")
    assert 1 in queue(pages)
    assert [action.split()[0] for action in pages.log] == ["Ruled", "Changed", "Withdrew"]


def test_a_text_can_be_ruled_in_the_pis_own_words(pages_of):
    pages = pages_of(make_study(modules=["get_target_sent"]))
    url = f"adjudication/{pages.study.items.first().pk}/"
    assert "must be some text" in pages.post(url, written=" ").text
    pages.post(url, written="The claim holds.")
    assert Ruling.objects.get().answer == "The claim holds."


@pytest.mark.parametrize("scheme", ["zoning", "five-dimensions"])
def test_a_study_with_no_model_has_every_page_and_rulings(pages_of, scheme):
    run = make_run(scheme=scheme)
    source = Unlabelled(run.corpus, run.scheme_version)
    pages = pages_of(make_study(source, design="random", independent="ida ivo ines"))
    simulate(pages.study, 0.5)
    for path in ("training/practice/", "settings/", pages.person("ida")):
        assert pages.get(path).status_code == 200
    trials = pages.get("training/catch-trials/").text
    assert "attention check" in trials
    assert "Find wrong answers" not in trials
    url = f"adjudication/{pages.get('adjudication/').context['rows'][0][0].item_id}/"
    choice = pages.get(url).context["choices"][1].typed
    pages.post(url, choice=choice)
    assert [c.typed for c in pages.get(url).context["choices"] if c.is_ruled] == [choice]


def test_one_key_rules_and_moves_on_but_never_while_typing(page_of, pages, pi):
    page = page_of(pi)
    page.goto(f"{pages.url}adjudication/?cause=split")
    page.click("text=Work through these")
    page.get_by_label("Note").press_sequentially("1 of 2\n")
    page.get_by_label("Note").blur()
    page.keyboard.press("2")
    page.wait_for_selector("text=Last ruling saved")
    assert f"/{pages.items[4].pk}/" in page.url
    rulings = Ruling.objects.values_list("item", "answer", "note")
    assert list(rulings) == [(pages.items[1].pk, False, "1 of 2")]
