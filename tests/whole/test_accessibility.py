import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client

from annotation.models import Study
from tests.whole.crawling import crawl, is_page, route_of
from tests.whole.lab import build_lab

pytestmark = pytest.mark.any_database


def faults_of(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        f"{page.url}: {violation['id']} at {violation['nodes'][0]['target']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


def whole_pages(client, *starts, **options):
    found = crawl(client, *starts, **options)
    return [url for url, got in found if is_page(got) and got.text.startswith("<!doctype")]


def test_no_page_of_a_pi_has_a_serious_fault(pi, pi_client, page_of):
    build_lab(pi)
    studies = [study.get_absolute_url() for study in Study.objects.filter(seats=2)]
    urls = {route_of(url): url for start in studies for url in whole_pages(pi_client, start)}
    page = page_of(pi)
    assert len(urls) > 30
    faults = []
    for url in urls.values():
        page.goto(url)
        faults += faults_of(page)
    assert faults == []


def test_no_page_of_an_annotator_has_a_serious_fault_or_runs_off_a_phone(pi, client_of, page_of):
    lab = build_lab(pi)
    for account in (None, lab.annotator, lab.outsider):
        found = whole_pages(client_of(account) if account else Client(), "/", of_a_kind=7)
        # The judging screen differs with the protocol and the kind of answer.
        urls = {url if url.endswith("/judge/") else route_of(url): url for url in found}
        page = page_of(account)
        for url in urls.values():
            page.goto(url)
            for colours, width in (("light", 1366), ("dark", 360)):
                page.emulate_media(color_scheme=colours)
                page.set_viewport_size({"width": width, "height": 768})
                assert faults_of(page) == []
                assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), url
