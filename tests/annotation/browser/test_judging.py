import gzip
import json

import pytest
from django.db import transaction
from playwright.sync_api import expect

from annotation.models import Item, Judgement
from annotation.participants.replacing import replace
from annotation.studies.closing import close_study, reopen_study
from annotation.studies.unseating import unseat
from tests.factories import accounts, batch_of, judge, make_run, make_study


def open_screen(page, batch):
    page.goto(f"{batch.get_absolute_url()}judge/")
    return ready(page)


def ready(page):
    page.wait_for_selector("body[data-ready]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, answered):
    expect(page.locator("#answered")).to_contain_text(f"{answered} of")
    expect(page.locator("#save-state")).to_have_text("Saved")


def answers(batch):
    current = Judgement.objects.filter(assignment__batch=batch, is_current=True)
    return list(current.order_by("assignment__position").values_list("value", flat=True))


def hand_in(page):
    expect(page.locator("#finished")).to_be_visible()
    expect(page.locator("#save-state")).to_have_text("Saved")
    press(page, "Enter")
    expect(page.locator("#hand-in")).to_be_focused()
    press(page, "Tab", "Enter")
    expect(page.get_by_role("status")).to_contain_text("You handed in")


@pytest.fixture
def batch(transactional_db):
    make_study(size=6, seats=1, verification="vera", modules=["is_generalised"])
    return batch_of("vera", "is_generalised")


class Line:
    """The connection to the server. It is tapped before the page loads, since a later tap can
    miss the next request."""

    is_down = False
    receipts_to_lose = 0

    def carry(self, route):
        if self.is_down:
            route.abort()
        elif self.receipts_to_lose and route.request.post_data_json["answers"]:
            self.receipts_to_lose -= 1
            route.fetch()
            route.abort()
        else:
            route.continue_()


@pytest.fixture
def line():
    return Line()


@pytest.fixture
def page(page_of, batch, line):
    page = page_of(batch.participant.account)
    page.route("**/sync/", lambda route: line.carry(route))
    return open_screen(page, batch)


def test_a_batch_is_verified_by_keyboard_alone(page_of, batch):
    page = page_of(batch.participant.account)
    page.goto("/")
    expect(page.get_by_role("link", name="Start")).to_be_focused()
    press(page, "Enter")
    page.wait_for_url(f"**{batch.get_absolute_url()}")
    press(page, "Enter")
    expect(ready(page).locator("#reasoning")).to_have_text("Because of is_generalised-cue.")
    press(page, "1", "2", "ArrowLeft", "c", "m")
    page.keyboard.type("1 comment, if c x 2 fits")
    press(page, "Enter", "2", "f", "ArrowRight", "u")
    page.keyboard.type("garbled 1")
    press(page, "Enter", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Is this claim generalised?")
    press(page, "1", "Escape", "1")
    expect(page.locator("#number")).to_have_text("Item 4")
    expect(page.locator("#flagged")).to_be_visible()
    press(page, "f", "1")
    hand_in(page)
    assert answers(batch) == [True, True, False, True, None, True]
    comments = Judgement.objects.exclude(comment="").order_by("pk")
    assert [j.comment for j in comments] == ["1 comment, if c x 2 fits", "garbled 1"]


def test_an_independent_annotator_is_never_sent_what_the_model_said(page_of, transactional_db):
    modules = ["sentence_embedded", "is_reporting_clause", "get_target_sent"]
    study = make_study(size=4, seats=1, independent="ian", modules=modules)
    study.items.update(reasoning="HIDDEN reasoning")
    study.items.filter(module="get_target_sent").update(answer="HIDDEN target")
    page = page_of(batch_of("ian", modules[0]).participant.account)
    bodies = []

    def listen(route):
        response = route.fetch(max_redirects=0)
        bodies.append((route.request.url, response.text()))
        route.fulfill(response=response)

    page.route("**/batches/**", listen)
    for module in modules[:2]:
        press(open_screen(page, batch_of("ian", module)), "y", "n", "1", "2")
        hand_in(page)
        assert answers(batch_of("ian", module)) == [True, False, True, False]
    written = batch_of("ian", "get_target_sent")
    open_screen(page, written)
    for _ in range(4):
        press(page, *["Delete"] * len("We show that "), "Enter")
    hand_in(page)
    sentences = written.assignments.order_by("position").values_list("item__sentence__text")
    assert answers(written) == [text.removeprefix("We show that ") for (text,) in sentences]

    assert not [url for url, body in bodies if "HIDDEN" in body]
    screens = [body for url, body in bodies if url.endswith("/judge/")]
    sent = [
        item
        for screen in screens
        for item in json.loads(screen.split('type="application/json">')[1].split("</script>")[0])[
            "first"
        ]["items"]
    ]
    # A yes or no could hide in any field, so there are no fields but these.
    assert len(sent) == 12
    assert {field for item in sent for field in item} == {
        *("key", "position", "inputs", "flagged", "revision", "verdict")
    }


@pytest.mark.any_database
def test_a_held_key_and_a_double_click_each_answer_once(page, batch):
    for _ in range(4):
        page.keyboard.down("1")
    page.keyboard.up("1")
    page.get_by_role("button", name="Incorrect").dblclick()
    saved(page, 2)
    assert answers(batch) == [True, False]


@pytest.mark.any_database
def test_answers_outlast_a_dropped_connection_and_a_reload(page, batch, line):
    line.is_down = True
    press(page, "1", "2", "1")
    expect(page.locator("#save-state")).to_have_text("3 unsaved")
    page.reload()
    expect(ready(page).locator("#number")).to_have_text("Item 4")
    expect(page.locator("#trouble")).to_contain_text("keeping 3 unsaved answers")
    assert answers(batch) == []
    line.is_down = False
    saved(page, 3)
    assert answers(batch) == [True, False, True]


def test_an_answer_whose_receipt_was_lost_is_stored_once(page, batch, line):
    line.receipts_to_lose = 2
    press(page, "2")
    saved(page, 1)
    assert (line.receipts_to_lose, Judgement.objects.count()) == (0, 1)


def test_answers_outlast_an_expired_sign_in(page, batch):
    account = batch.participant.account
    account.set_password("a long enough phrase")
    account.save()
    press(page, "1", "2")
    page.get_by_role("link", name="Sign in again").click()
    page.locator("[name=username]").fill("vera")
    page.locator("[name=password]").fill("a long enough phrase")
    press(page, "Enter")
    saved(ready(page), 2)
    assert answers(batch) == [True, False]


def test_two_tabs_cannot_overwrite_each_other(page, batch):
    other = open_screen(page.context.new_page(), batch)
    press(page, "1", "1")
    saved(page, 2)
    press(other, "2")
    expect(other.locator("#problem")).to_contain_text("already answered in another tab")
    assert answers(batch) == [True, True]
    press(other, "1")
    expect(other.locator("#problem")).to_contain_text("Not saved: item 1.")
    other.get_by_role("button", name="Dismiss").click()
    expect(other.locator("#problem")).to_be_hidden()


def test_the_batch_can_be_finished_after_the_item_on_screen_is_taken_away(page, batch):
    page.wait_for_load_state("networkidle")
    with transaction.atomic():
        unseat(batch, batch.assignments.filter(position=0), "Withdrawn")
    with page.expect_navigation():
        press(page, "2")
    press(ready(page), *"11111")
    saved(page, 5)
    assert answers(batch) == [True] * 5


def test_someone_who_was_replaced_cannot_go_on_in_vain(page, batch):
    page.wait_for_load_state("networkidle")
    replace(batch.participant, accounts("next"), None)
    press(page, "1")
    expect(page.locator("#trouble")).to_contain_text("no longer yours")
    press(page, "1")
    expect(page.locator("#number")).to_have_text("Item 2")
    page.get_by_role("link", name="Go to my batches").click()
    expect(page.locator("main")).to_contain_text("Your part in this study has ended")


def test_an_answer_given_as_the_study_closes_is_sent_once_it_reopens(page, batch):
    page.wait_for_load_state("networkidle")
    close_study(batch.study, None)
    press(page, "2")
    expect(page.locator("#trouble")).to_contain_text("closed. This browser is keeping 1 unsaved")
    reopen_study(batch.study, None)
    saved(page, 1)
    assert answers(batch) == [False]


def test_an_answer_waits_while_someone_else_uses_the_browser(page, batch, client_of, settings):
    def sign_in(account):
        name = settings.SESSION_COOKIE_NAME
        session = client_of(account).cookies[name].value
        page.context.add_cookies(
            [{"name": name, "value": session, "domain": "localhost", "path": "/"}]
        )

    sign_in(*accounts("other"))
    press(page, "2")
    expect(page.locator("#trouble")).to_contain_text("someone else has signed in")
    assert answers(batch) == []
    sign_in(batch.participant.account)
    saved(page, 1)
    assert answers(batch) == [False]


@pytest.mark.any_database
def test_a_closed_tab_loses_neither_unsaved_answers_nor_a_note_on_a_skipped_item(page, batch, line):
    line.is_down = True
    press(page, "m", "?", "Enter", "ArrowRight", "1", "2")
    later = page.context.new_page()
    page.close()
    later.goto("/batches/")
    later.get_by_role("link", name="Send 2 unsaved answers").click()
    expect(later.get_by_role("cell", name="Incorrect")).to_be_visible()
    assert answers(batch) == [True, False]
    expect(open_screen(later, batch).locator("#comment")).to_have_value("?")


@pytest.mark.any_database
def test_space_after_a_click_does_not_answer_the_next_item(page):
    page.get_by_role("button", name="Incorrect").click()
    press(page, "Space", "Enter")
    expect(page.locator("#number")).to_have_text("Item 2")


@pytest.mark.any_database
def test_enter_alone_does_not_hand_in_flagged_items(page):
    press(page, "f", *"111111")
    saved(page, 6)
    expect(page.get_by_role("link", name="Review and hand in")).to_be_focused()
    with page.expect_navigation():
        press(page, "Enter")
    expect(page.locator("main")).to_contain_text("1 is flagged")
    expect(page.get_by_role("button", name="Hand in")).not_to_be_focused()


@pytest.mark.any_database
def test_a_phone_shows_the_current_tab_of_a_study(page_of, batch, pi):
    page = page_of(pi, viewport={"width": 375, "height": 667})
    page.goto(f"{batch.study.get_absolute_url()}settings/")
    expect(page.locator(".tabs [aria-current]")).to_be_in_viewport(ratio=0.99)


@pytest.mark.any_database
def test_a_batch_is_not_handed_in_while_a_change_is_unsaved(page, batch, line):
    press(page, *"111111")
    saved(page, 6)
    line.is_down = True
    press(page, "ArrowLeft", "2")
    expect(page.locator("#save-state")).to_have_text("1 unsaved")
    press(page, "Enter")
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("#unsaved")).to_contain_text("still unsaved")
    batch.refresh_from_db()
    assert batch.handed_in_at is None
    line.is_down = False
    expect(page.get_by_role("cell", name="Incorrect")).to_be_visible()


@pytest.mark.any_database
def test_a_batch_cannot_be_handed_in_before_the_page_knows_what_is_unsaved(page_of, batch):
    for seat in batch.assignments.all():
        judge(seat, True)
    page = page_of(batch.participant.account)
    page.route("**/review.js", lambda route: route.abort())
    page.goto(f"{batch.get_absolute_url()}review/")
    expect(page.get_by_role("button", name="Hand in")).to_be_disabled()


@pytest.mark.any_database
def test_long_reasoning_scrolls_markup_stays_text_and_the_buttons_stay_put(page_of, batch):
    markup = "<img src=x onerror=alert(1)></script>"
    Item.objects.filter(assignments__position=1).update(
        reasoning=f"{markup} A long thought. " * 300, inputs={"context": markup, "target": markup}
    )
    page = open_screen(page_of(batch.participant.account), batch)
    button = page.get_by_role("button", name="Correct", exact=True)
    before = button.bounding_box()
    press(page, "1")
    expect(page.locator(".subject")).to_contain_text(markup)
    assert button.bounding_box() == before
    for part in (".subject", "#model-words", "#cannot"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") == 768


@pytest.mark.any_database
@pytest.mark.parametrize(("width", "height"), [(375, 667), (683, 330)], ids=["phone", "zoomed"])
def test_a_small_screen_shows_the_sentence_before_its_context(page_of, batch, width, height):
    Item.objects.update(inputs={"context": "Much came before. " * 60, "target": "It holds."})
    size = {"width": width, "height": height}
    page = open_screen(page_of(batch.participant.account, viewport=size, has_touch=True), batch)
    page.get_by_role("button", name="Incorrect").tap()
    saved(page, 1)
    for part in (".subject", "#model-words", "#cannot", "#save-state"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)


@pytest.mark.any_database
def test_the_screen_sends_little_script(page_of, batch):
    page, scripts = page_of(batch.participant.account), []
    page.on("response", lambda r: r.request.resource_type == "script" and scripts.append(r))
    open_screen(page, batch)
    assert 0 < sum(len(gzip.compress(script.body())) for script in scripts) < 30_000


def test_a_whole_paper_is_judged_in_order_and_a_rejected_choice_is_corrected(
    page_of, transactional_db
):
    run = make_run(scheme="zoning", answer=lambda scheme, *_: {"zone": scheme.modules[0].values[0]})
    make_study(run, design="papers", size=1, seats=1, verification="vera")
    batch = batch_of("vera", "zone")
    page = open_screen(page_of(batch.participant.account), batch)
    expect(page.locator("#paper [aria-current]")).to_contain_text("-0 holds")
    press(page, "2", "3")
    expect(page.locator("#paper [aria-current]")).to_contain_text("-1 holds")
    saved(page, 1)
    assert Judgement.objects.get().correction == run.scheme.modules[0].values[2]
