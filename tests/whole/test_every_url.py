import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve

from annotation.models import PracticeItem, Ruling, Study
from nlpgen_site.accounts.links import issue_link
from nlpgen_site.models import AuditEntry, Job
from pipeline.models import Run, TrainedModel
from pipeline.scheme_store import add_scheme
from tests.crowds import joined
from tests.pairs import pair_scheme
from tests.whole.crawling import crawl, is_page, route_of, routes
from tests.whole.lab import MARKUP, build_lab

PUBLIC = {"health/", "sign-in/", "sign-in/<slug:token>/", "sign-out/", "join/<slug:secret>/"}
FOR_CROWDS = {"", "batches/", "demo/back/"}
WITHOUT_USERS_TEXT = {
    "sign-in/", "sign-in/<slug:token>/", "account/", "people/", "batches/", "schemes/", "audit/",
    "glossary/",
    "schemes/<slug:name>/new-question/", "schemes/<slug:name>/questions/<slug:module>/",
    "schemes/<slug:name>/wording/", "runs/import/", "runs/models/upload/",
    "runs/<int:pk>/sentences/count/", "runs/<int:pk>/analysis/<slug:topic>/<slug:name>/",
}  # fmt: skip
OF_A_BATCH, OF_A_SHARE = "batches/<int:pk>/", "share/<int:pk>/"
KINDS_OF_TEXT = {"corpus", "T", "V", "K", "Results", "why", "comment", "note", "ruling", "reason"}


@pytest.fixture
def lab(pi):
    return build_lab(pi)


def rule_of(url):
    return resolve(url.partition("?")[0]).func.access_rule


def some_url(route):
    return "/" + re.sub(r"<[^>]+>", "1", route)


def markup_shown(url, response):
    """The word before each piece of markup, all of which must have been escaped."""
    if not is_page(response) and "svg" not in response.get("Content-Type", ""):
        return set()
    body = response.getvalue().decode()
    assert "<img src=x" not in body, url
    assert "&#x27;14 " not in body, url
    return set(re.findall(r"(\w*) ?&lt;img src=x", body))


@pytest.fixture
def unlinked(lab, pi_client, finish_jobs):
    """The addresses that a walk does not reach, such as those to which only a form leads."""

    def sent(url, **data):
        return pi_client.post(url, data).url

    def table():
        text = io.StringIO()
        csv.writer(text).writerows([["wording", "label"], [MARKUP, "a"], [f"{MARKUP}.", "b"]])
        return SimpleUploadedFile("t.csv", text.getvalue().encode())

    run = Run.objects.get(name__startswith="zoning")
    study, item = Study.objects.get(name__startswith="open"), PracticeItem.objects.get()
    practice = f"/studies/{item.study_id}/training/practice/"
    workbooks = sent(f"/studies/{study.pk}/export/workbooks/")
    draft = sent("/drafts/", title=MARKUP, text=MARKUP, scheme="nlpgenx", engine="rules")
    sent("/runs/models/train/", origin=f"run:{run.name}", name=MARKUP, method="svm")
    uploaded = sent("/audit/", file=table())
    add_scheme(pair_scheme(), None)
    finish_jobs()
    ruled = Ruling.objects.get().item
    return [
        *(
            "/health/",
            "/sign-in/",
            "/unsent/",
            "/drafts/",
            "/runs/models/",
            draft,
            f"{workbooks}download/",
        ),
        *(f"{practice}{item.pk}/", f"{practice}practice.csv"),
        *(f"/studies/{study.pk}/{path}/" for path in ("live", "verdicts", "export/upload")),
        *(f"/runs/{run.pk}/sentences/count/", f"/runs/{run.pk}/analysis/sections/"),
        *("/schemes/pairs/new-question/", "/schemes/pairs/questions/better/"),
        TrainedModel.objects.get().get_absolute_url(),
        Job.objects.get(work="none").get_absolute_url(),
        f"/studies/{ruled.study_id}/adjudication/{ruled.pk}/",
        issue_link(lab.outsider, None),
        lab.crowd.path,
        f"{lab.crowd.get_absolute_url()}approve.txt",
        pi_client.get(uploaded).url,
        sent("/corpora/import/", corpus="new", files=table()),
    ]


def test_every_route_declares_who_may_use_it():
    rules = {route: getattr(view, "access_rule", None) for route, view in routes().items()}
    assert [route for route, rule in rules.items() if rule is None] == []
    assert {route for route, rule in rules.items() if rule == "public"} == PUBLIC
    for_crowds = {route for route, rule in rules.items() if rule == "crowd"}
    assert {r for r in for_crowds if not r.startswith((OF_A_BATCH, OF_A_SHARE))} == FOR_CROWDS


def test_every_page_opens_with_its_text_and_only_for_a_pi(lab, unlinked, pi_client, client_of):
    # Each scheme has pages of its own, so each study and run is walked afresh.
    starts = [["/", "/corpora/", *unlinked]] + [
        [study.get_absolute_url(), study.run.get_absolute_url()]
        for study in Study.objects.filter(seats=2)
    ]
    urls, shown = set(), {}
    for start in starts:
        for url, response in crawl(pi_client, *start):
            urls.add(url)
            if (words := markup_shown(url, response)) or is_page(response):
                shown.setdefault(route_of(url), set()).update(words)
    assert {route for route in shown if not shown[route]} <= WITHOUT_USERS_TEXT
    assert set().union(*shown.values()) >= KINDS_OF_TEXT

    # What was not opened takes only a POST, or is an annotator's and is opened below.
    study = f"studies/{Study.objects.earliest('pk').pk}"  # On PostgreSQL it need not be 1.
    for route in routes().keys() - set(map(route_of, urls)):
        urls.add(url := some_url(route.replace("studies/<int:pk>", study)))
        is_personal = route.startswith((OF_A_BATCH, OF_A_SHARE))
        assert is_personal or pi_client.get(url).status_code == 405, route

    entries = AuditEntry.objects.count()
    visitor, others = Client(), [client_of(lab.annotator), client_of(lab.outsider)]
    for url in urls:
        for method in ("get", "post"):
            if rule_of(url) != "public":
                assert getattr(visitor, method)(url).url.startswith("/sign-in/?next="), url
            for other in others if rule_of(url) == "pi" else ():
                assert getattr(other, method)(url).status_code == 403, url
            if rule_of(url) in ("pi", "signed_in"):
                assert getattr(lab.worker, method)(url).status_code == 403, url
    assert AuditEntry.objects.count() == entries


def test_a_batch_opens_for_its_annotator_alone(lab, pi_client, client_of):
    client, own, with_text = client_of(lab.annotator), set(), set()
    for url, response in crawl(client, "/", of_a_kind=len(lab.batches)):
        own.add(url)
        if markup_shown(url, response):
            with_text.add(route_of(url))
    assert not [url for url in own if rule_of(url) == "pi"]
    for route in (route for route in routes() if route.startswith(OF_A_BATCH)):
        urls = [
            "/"
            + route.replace("<slug:key>", batch.assignments.first().key).replace(
                "<int:pk>", str(batch.pk)
            )
            for batch in lab.batches
        ]
        own.update(urls)
        replies = list(map(client.get, urls))
        is_sent_data = any(r.status_code == 200 and not is_page(r) for r in replies)
        assert route in with_text or is_sent_data or replies[0].status_code == 405, route

    personal = [url for url in own if re.match(r"/batches/\d", url)]
    assert len(personal) > 5 * len(lab.batches)
    for stranger in (client_of(lab.outsider), pi_client, lab.worker):
        for url in personal:
            assert stranger.get(url).status_code in (404, 405), url
            sent = stranger.post(url, {}, content_type="application/json")
            assert sent.status_code in (404, 405), url


def test_a_crowd_worker_reaches_their_own_share_and_nobody_else_does(lab, pi_client, client_of):
    [worker] = lab.crowd.workers.all()
    batch = worker.participant.batches.first()
    lab.worker.post(f"{batch.get_absolute_url()}consent/", {"version": 1})
    own = dict(crawl(lab.worker, "/", lab.crowd.path, of_a_kind=5))
    assert {rule_of(url) for url in own} == {"crowd", "public"}
    with_text = {route_of(url) for url, response in own.items() if markup_shown(url, response)}
    assert with_text >= {"join/<slug:secret>/", OF_A_SHARE, OF_A_BATCH}

    personal = [
        "/" + route.replace("<slug:key>", "k").replace("<int:pk>", str(pk))
        for start, pk in ((OF_A_SHARE, worker.pk), (OF_A_BATCH, batch.pk))
        for route in routes()
        if route.startswith(start)
    ]
    # The last has the worker's very account, as anyone would who typed the id at another link.
    strangers = [client_of(lab.annotator), pi_client, joined(lab.crowd, "other")]
    for stranger in (*strangers, client_of(worker.participant.account)):
        for url in personal:
            assert stranger.get(url).status_code in (404, 405), url
            sent = stranger.post(url, {}, content_type="application/json")
            assert sent.status_code in (404, 405), url
