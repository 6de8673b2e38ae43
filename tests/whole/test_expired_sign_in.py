"""Forms that are sent after the sign-in has expired."""

import pytest
from django.contrib.sessions.models import Session
from django.http import QueryDict
from django.test import Client
from playwright.sync_api import expect

from annotation.models import PracticeAnswer
from annotation.onboarding.practice import set_practice
from nlpgen_site.models import Account
from tests.annotation.browser.test_fragments import make_batch
from tests.annotation.browser.test_judging import Line, open_screen, press, ready
from tests.factories import batch_of, judge, make_run, make_study
from tests.whole.crawling import routes
from tests.whole.test_every_url import some_url

PASSWORD = "seven purple otters"


def with_password(account):
    account.set_password(PASSWORD)
    account.save()
    return account


def sign_in(page, account):
    page.locator("[name=username]").fill(account.username)
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_every_post_leads_back_to_its_page_and_says_that_it_was_not_done(pi_client):
    visitor = Client()
    for route, view in routes().items():
        if view.access_rule != "public":
            asked = visitor.post(some_url(route), HTTP_REFERER="http://testserver/people/?a=1&b=2")
            assert asked.url.startswith("/sign-in/?next="), route
            onward = QueryDict(asked.url.partition("?")[2])["next"]
            assert pi_client.get(onward).url == "http://testserver/people/?a=1&b=2#unsent", route
    assert "was not done" in pi_client.get("/people/").text


def test_the_way_back_stays_on_this_site(pi_client):
    assert pi_client.get("/unsent/?back=//example.org/").url == "/#unsent"


def test_no_address_shows_a_browser_an_empty_405(pi_client):
    for route in routes():
        assert pi_client.get(some_url(route), HTTP_ACCEPT="text/html").status_code != 405, route


def test_a_batch_is_handed_in_after_signing_in_again(page_of):
    make_study(size=2, seats=1, verification="vera", modules=["is_vague"])
    batch = batch_of("vera", "is_vague")
    for seat in batch.assignments.all():
        judge(seat, True)
    page = page_of(vera := with_password(batch.participant.account))
    page.goto(f"{batch.get_absolute_url()}review/")
    Session.objects.all().delete()
    page.get_by_role("button", name="Hand in").click()
    sign_in(page, vera)
    expect(page.get_by_role("status")).to_contain_text("was not done")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("status")).to_contain_text("You handed in")


def test_the_review_page_sends_waiting_answers_after_signing_in_again(page_of):
    make_study(size=2, seats=1, verification="vera", modules=["is_vague"])
    batch, line = batch_of("vera", "is_vague"), Line()
    page = page_of(vera := with_password(batch.participant.account))
    page.route("**/sync/", lambda route: line.carry(route))
    line.is_down = True
    press(open_screen(page, batch), "1")
    page.goto(f"{batch.get_absolute_url()}review/")
    Session.objects.all().delete()
    line.is_down = False
    page.get_by_role("link", name="Sign in again").click(timeout=20_000)
    sign_in(page, vera)
    expect(page.locator("main")).to_contain_text("1 of 2 answered")


@pytest.mark.any_database
def test_a_practice_answer_is_put_back(page_of):
    batch = make_batch("verification")
    set_practice(batch.study, True, None, None)
    batch.study.practice_items.exclude(inputs__sentence__startswith="Caffeine").delete()
    page = page_of(account := with_password(batch.participant.account))
    page.goto(f"{batch.get_absolute_url()}practice/")
    Session.objects.all().delete()
    press(ready(page), "s", "e", "n", "Enter")
    sign_in(page, account)
    expect(ready(page).locator("body > .notice")).to_contain_text("was not done")
    assert not PracticeAnswer.objects.exists()
    press(page, "Enter")
    expect(page.locator(".own-answer")).to_contain_text("Trend none")
    assert page.evaluate("localStorage.length") == 0


@pytest.fixture
def page(page_of, pi):
    return page_of(with_password(pi))


@pytest.mark.any_database
def test_what_was_typed_is_filled_in_again(page, pi):
    page.goto("/people/")
    page.locator("[name=names]").fill("Zoë & co\nBo")
    page.locator("[name=as_pi]").check()
    Session.objects.all().delete()
    page.locator("form:has([name=names]) button").click()
    sign_in(page, pi)
    expect(page.locator("[name=names]")).to_have_value("Zoë & co\nBo")
    expect(page.locator("[name=as_pi]")).to_be_checked()
    assert Account.objects.count() == 1
    assert PASSWORD not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.any_database
def test_a_form_with_a_live_preview_stays_and_is_sent_after_a_sign_in_elsewhere(page, pi):
    run = make_run()
    page.goto(f"/studies/new/?run={run.pk}")
    page.wait_for_load_state("networkidle")
    page.locator("[name=name]").fill("Kept")
    Session.objects.all().delete()
    page.locator("[name=size]").fill("10")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in in a new tab").click()
    sign_in(opened.value, pi)
    with page.expect_navigation():
        page.locator("#sample-form button.primary").click()
    assert run.studies.get().name == "Kept"
