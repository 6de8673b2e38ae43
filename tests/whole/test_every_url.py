import re

import pytest
from django.test import Client
from django.urls import resolve

from annotation.models import Study
from nlpgen_site.models import AuditEntry
from tests.whole.crawling import crawl, is_page, routes
from tests.whole.lab import build_lab

PUBLIC = {"health/", "sign-in/", "sign-in/<slug:token>/", "sign-out/"}


@pytest.fixture
def lab(pi):
    return build_lab(pi)


def rule_of(url):
    return resolve(url.partition("?")[0]).func.access_rule


def some_url(route):
    return "/" + re.sub(r"<[^>]+>", "1", route)


def assert_markup_is_text(url, response):
    if is_page(response) or "svg" in response.get("Content-Type", ""):
        body = response.getvalue().decode()
        assert "<img src=x" not in body, url
        assert "&#x27;14 " not in body, url


def test_every_route_declares_who_may_use_it():
    rules = {route: getattr(view, "access_rule", None) for route, view in routes().items()}
    assert [route for route, rule in rules.items() if rule is None] == []
    assert {route for route, rule in rules.items() if rule == "public"} == PUBLIC


def test_a_pi_can_open_every_page_and_nobody_else_can(lab, pi_client, client_of):
    urls = {some_url(route) for route in routes()}
    for url in urls:
        assert pi_client.get(url).status_code < 500, url
    # Each scheme has pages of its own, so each study and run is walked afresh.
    starts = [["/", "/corpora/"]] + [
        [study.get_absolute_url(), study.run.get_absolute_url()]
        for study in Study.objects.filter(seats=2)
    ]
    for start in starts:
        for url, response in crawl(pi_client, *start):
            assert_markup_is_text(url, response)
            urls.add(url)

    entries = AuditEntry.objects.count()
    visitor, others = Client(), [client_of(lab.annotator), client_of(lab.outsider)]
    for url in urls:
        for method in ("get", "post"):
            if rule_of(url) != "public":
                assert getattr(visitor, method)(url).url.startswith("/sign-in/?next="), url
            for other in others if rule_of(url) == "pi" else ():
                assert getattr(other, method)(url).status_code == 403, url
    assert AuditEntry.objects.count() == entries


def test_a_batch_opens_for_its_annotator_alone(lab, pi_client, client_of):
    own = set()
    for url, response in crawl(client_of(lab.annotator), "/", of_a_kind=len(lab.batches)):
        assert_markup_is_text(url, response)
        own.add(url)
    assert not [url for url in own if rule_of(url) == "pi"]
    for batch in lab.batches:
        key = batch.assignments.first().key
        for route in routes():
            if route.startswith("batches/<int:pk>/"):
                own.add("/" + re.sub(r"<\w+:key>", key, route).replace("<int:pk>", str(batch.pk)))

    personal = [url for url in own if re.match(r"/batches/\d", url)]
    assert len(personal) > 5 * len(lab.batches)
    for stranger in (client_of(lab.outsider), pi_client):
        for url in personal:
            assert stranger.get(url).status_code in (404, 405), url
            sent = stranger.post(url, {}, content_type="application/json")
            assert sent.status_code in (404, 405), url
