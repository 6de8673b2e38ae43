"""What the screen shows is what is stored, or it says that it is not."""

import json

import pytest
from playwright.sync_api import expect

from annotation.models import Judgement
from annotation.participants.replacing import replace
from annotation.studies import batches
from pipeline.schemes.loading import validated
from tests.annotation.browser.test_fragments import make_batch
from tests.annotation.browser.test_judging import Line, answers, open_screen, press, ready, saved
from tests.factories import accounts, batch_of, judge, make_corpus, make_run, make_study
from tests.fragments import WHOLE


def batch_of_kind(kind, size=3):
    """A written answer is given independently, and a scale is verified."""
    module = {"name": "asked", "kind": kind}
    module |= dict.fromkeys(("title", "question", "instructions"), "How so?")
    if kind == "ordinal":
        module["options"] = [{"value": grade} for grade in ("low", "fair", "high")]
    scheme = validated({"name": "one", "title": "One", "modules": [module]})
    corpus = make_corpus(papers=1, sentences=size)
    run = make_run(corpus, scheme=scheme, answer=lambda *_: {"asked": "low"})
    protocol = "independent" if kind == "text" else "verification"
    make_study(run, seats=1, **{protocol: "vera"})
    return batch_of("vera", "asked")


def write_comment(page, text):
    page.locator("#comment").fill(text)
    press(page, "Enter")


def is_handed_in(batch):
    batch.refresh_from_db()
    return batch.handed_in_at is not None


@pytest.fixture
def batch(transactional_db):
    return batch_of_kind("ordinal")


@pytest.fixture
def line():
    return Line()


@pytest.fixture
def page(page_of, batch, line):
    page = page_of(batch.participant.account)
    page.route("**/sync/", lambda route: line.carry(route))
    open_screen(page, batch).wait_for_load_state("networkidle")
    return page


def test_a_comment_on_a_refused_answer_does_not_overwrite_the_first(page, batch, line):
    line.is_down = True
    press(page, "2", "3", "ArrowLeft")
    write_comment(page, "Surely high")
    judge(batch.assignments.get(position=0), True)
    line.is_down = False
    expect(page.locator("#problem")).to_contain_text("that stands. You wrote: “Surely high”")
    expect(page.locator("#answers [aria-pressed=true]")).to_contain_text("Correct")
    expect(page.locator("#comment")).to_have_value("")
    assert Judgement.objects.get().value is True
    page.reload()
    expect(page.locator("#problem")).to_contain_text("Not saved: item 1.")


def test_going_back_shows_a_change_made_elsewhere_with_its_correction(page, batch):
    press(page, "1")
    saved(page, 1)
    judge(batch.assignments.get(position=0), False, correction="high", comment="Two\nlines")
    press(page, "ArrowLeft")
    expect(page.locator("#answers [aria-pressed=true]")).to_contain_text("Incorrect should be high")
    press(page, "ArrowRight", "1")
    expect(page.locator("#correction")).to_be_empty()
    saved(page, 2)
    # Looking at a comment of several lines does not rewrite it.
    assert Judgement.objects.count() == 3


def test_an_outbox_of_the_first_release_is_delivered(page, batch):
    first, second = (batch.assignments.get(position=at).key for at in (0, 1))
    verdict = {"key": first, "position": 0, "correction": None, "comment": "", "active_ms": 900}
    entries = [
        verdict | {"revision": 1, "value": True},
        verdict | {"revision": 2, "value": False, "correction": "fair", "comment": "On reflection"},
        {"key": second, "flagged": True},
    ]
    page.goto("/batches/")
    for number, entry in enumerate(entries):
        entry["id"] = f"170000000000{number}-1-2"
        name = f"nlpgen:{batch.get_absolute_url()}sync/:{entry['id']}"
        page.evaluate("pair => localStorage.setItem(...pair)", [name, json.dumps(entry)])
    page.reload()
    page.get_by_role("link", name="Send 3 unsaved changes").click()
    expect(page.locator("tbody")).to_contain_text("Incorrect: should be fair")
    assert Judgement.objects.get(is_current=True).comment == "On reflection"
    assert batch.assignments.get(is_flagged=True).key == second


@pytest.mark.any_database
def test_an_edited_text_is_unsaved_until_enter_and_holds_up_handing_in(page_of, transactional_db):
    batch = batch_of_kind("text", size=2)
    page = open_screen(page_of(batch.participant.account), batch)
    for text in ("First.", "Second."):
        page.locator("#written").fill(text)
        press(page, "Enter")
    saved(page, 2)
    press(page, "ArrowLeft")
    page.locator("#written").fill("Second, edited.")
    expect(page.locator("#not-saved")).to_have_text("Edit not saved")
    expect(page.locator("#answered-before")).to_be_hidden()
    press(page, "Escape", "ArrowRight")
    expect(page.locator("#edits")).to_contain_text("Edited but not saved: item 2.")
    expect(page.locator("#save-state")).to_have_text("1 unsaved")

    press(page, "Enter")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("link", name="open item 2 to save it")).to_be_focused()
    assert not is_handed_in(batch)
    press(page, "Enter")
    expect(ready(page).locator("#written")).to_have_value("Second, edited.")
    press(page, "Enter")
    saved(page, 2)
    assert answers(batch) == ["First.", "Second, edited."]


@pytest.mark.any_database
def test_edited_fragments_are_unsaved_until_discarded(page_of, transactional_db):
    batch = make_batch()
    page = open_screen(page_of(batch.participant.account), batch)
    press(page, "s", "q", "Enter")
    saved(page, 1)
    press(page, "ArrowLeft", "n", "ArrowRight")
    page.reload()
    expect(ready(page).locator("#save-state")).to_have_text("1 unsaved")
    page.get_by_role("button", name="Show", exact=True).click()
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#answered-before")).to_be_visible()
    expect(page.locator("#save-state")).not_to_contain_text("unsaved")
    assert answers(batch) == [WHOLE]


@pytest.mark.any_database
def test_enter_alone_never_hands_in(page_of, transactional_db):
    batch = batch_of_kind("text", size=1)
    page = open_screen(page_of(batch.participant.account), batch)
    press(page, "Enter")
    saved(page, 1)
    press(page, "Enter")
    expect(page.locator("#hand-in")).to_be_focused()
    press(page, "Enter", "Enter")
    page.wait_for_load_state("networkidle")
    assert not is_handed_in(batch)


def test_changes_that_missed_the_hand_in_are_named_and_sent_on_reopening(page, batch, line, pi):
    press(page, *"111")
    saved(page, 3)
    line.is_down = True
    press(page, "ArrowLeft", "f")
    expect(page.locator("#save-state")).to_have_text("1 unsaved")
    write_comment(page, "Second thoughts")
    batches.hand_in(batch)
    line.is_down = False
    for url in (f"{batch.get_absolute_url()}judge/", "/batches/"):
        page.goto(url)
        for words in ("Not saved: item 3", "handed in", "2 unsaved changes", "Second thoughts"):
            expect(page.get_by_role("alert")).to_contain_text(words)
    batches.reopen(batch, pi)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert batch.assignments.get(is_flagged=True).judgements.get(is_current=True).comment


def test_a_batch_handed_in_elsewhere_no_longer_offers_changes(page, batch, line):
    press(page, *"111")
    saved(page, 3)
    line.is_down = True
    press(page, "ArrowLeft", "2", "2")
    offer = page.get_by_text("You can still go back")
    expect(offer).to_be_visible()
    batches.hand_in(batch)
    line.is_down = False
    expect(page.locator("#trouble")).to_contain_text("has been handed in")
    expect(offer).to_be_hidden()


def test_someone_who_was_replaced_is_told_what_was_not_saved(page, batch, line):
    line.is_down = True
    press(page, "1", "1")
    replace(batch.participant, accounts("next"), None)
    for url in (f"{batch.get_absolute_url()}judge/", "/batches/"):
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("items 1, 2 of a batch that is no longer")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard").click()
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.any_database
def test_unsaved_work_is_not_shown_to_the_next_person(page, line, client_of, settings):
    line.is_down = True
    press(page, "1")
    name = settings.SESSION_COOKIE_NAME
    session = client_of(*accounts("other")).cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "domain": "localhost", "path": "/"}])
    page.goto("/batches/")
    expect(page.locator("#unsent")).to_be_empty()
    assert page.evaluate("localStorage.length") == 1


def test_cannot_judge_keeps_a_comment_and_so_does_answering_after_all(page):
    write_comment(page, "Ask Ana")
    press(page, "1", "ArrowLeft", "u")
    page.keyboard.type("garbled")
    press(page, "Enter", "ArrowLeft", "1")
    saved(page, 1)
    assert list(Judgement.objects.order_by("revision").values_list("value", "comment")) == [
        (True, "Ask Ana"),
        (None, "Ask Ana (cannot judge: garbled)"),
        (True, "Ask Ana"),
    ]


@pytest.mark.any_database
def test_the_paper_comes_back_with_the_connection(page_of, transactional_db, line):
    make_study(make_run(scheme="zoning"), design="papers", size=1, seats=1, verification="vera")
    batch = batch_of("vera", "zone")
    page = page_of(batch.participant.account)
    line.is_down = True
    page.route("**/paper/*/", lambda route: line.carry(route))
    expect(open_screen(page, batch).locator("#paper")).to_contain_text("could not be fetched")
    line.is_down = False
    expect(page.locator("#paper [aria-current]")).to_contain_text("-0 holds")
