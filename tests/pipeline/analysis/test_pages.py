from urllib.parse import parse_qsl, urlsplit

import pytest
from django.db.models import F
from lxml import html

from nlpgen_site.models import Job
from pipeline.analysis import cache
from pipeline.models import Paper, Run
from tests.factories import accounts


@pytest.fixture
def get(run, pi_client):
    return lambda path="": pi_client.get(f"/runs/{run.pk}/analysis/{path}")


def links(response):
    """The text of each link to sentences, by its filters."""
    found = html.fromstring(response.text).xpath("//a[contains(@href, '/sentences/?')]")
    return {tuple(parse_qsl(urlsplit(a.get("href")).query)): a.text_content() for a in found}


def test_a_cell_leads_to_its_sentences(get):
    assert links(get())[("section", "abstract"), ("answer", "about_outcome:True")] == "53.8"
    sections = links(get("sections/"))
    assert sections[("venue", "ACL"), ("section", "results"), ("label", "gen/*")] == "81.8"
    assert (("section", "results"), ("label", "gen/framed/generic")) not in sections
    assert (("label", "gen/*"), ("answer", "contains_hedging:True")) in links(get("attributes/"))


def test_the_links_over_a_chart_are_as_long_as_its_bars(get):
    areas = html.fromstring(get("tracks/tracks/?venue=ACL").text)
    boxes = {
        a.findtext("title"): [float(a.find("rect").get(side)[:-1]) for side in ("x", "width")]
        for a in areas.iter("a")
        if "venue=ACL&track=MT" in a.get("href")
    }
    first = boxes["MT (2), non-gen: 62.5% (5 of 8)"]
    second = boxes["MT (2), gen/bare/generic: 37.5% (3 of 8)"]
    assert second == pytest.approx([sum(first), first[1] * 3 / 5], abs=0.02)


def test_papers_without_a_venue_are_counted_but_not_linked_to_everyones_sentences(get):
    Paper.objects.filter(venue="EMNLP").update(venue="")
    page = get("sections/")
    assert "(no venue)" in page.text
    assert "venue=&" not in page.text


def test_downloads(get):
    table = b"".join(get("corpus/corpus.csv").streaming_content).decode("utf-8-sig")
    assert table.splitlines()[1:] == [
        f'{row},"These are the model’s labels, uncorrected."'
        for row in ("ACL,6,24,24,17", "EMNLP,1,2,2,2", "All,7,26,26,19")
    ]
    assert r"ACL & 6 & 24 & 24 & 17 \\" in get("corpus/corpus.tex").text
    assert get("citations/citation-counts.pdf").content.startswith(b"%PDF")
    assert get("citations/citation-counts.svg")["Content-Type"] == "image/svg+xml"
    for path in ("nothing/", "corpus/corpus.pdf", "corpus/corpus.exe", "years/other.csv"):
        assert get(path).status_code == 404


def test_missing_metadata_is_explained_with_the_way_to_add_it(run, get):
    Paper.objects.update(year=None, track="", citations=None)
    for topic in ("years", "tracks", "citations"):
        page = get(f"{topic}/").text
        assert "No paper has a" in page
        assert f"/corpora/{run.corpus_id}/metadata/" in page
        assert ".svg" not in page.replace("icon.svg", "")


def test_a_baselines_mark_goes_with_its_tables(run, get):
    Run.objects.update(engine="rules")
    assert "rule baseline" in get().text
    assert "rule baseline" in get("corpus/corpus.tex").text
    assert b"rule baseline" in b"".join(get("corpus/corpus.csv").streaming_content)


def test_a_large_run_is_analysed_once_by_a_job(run, get, finish_jobs, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SENTENCES_WITHOUT_A_JOB", 10)
    Paper.objects.update(venue="", year=None, track="", citations=None)
    assert "Waiting to start" in get().text
    assert "Waiting to start" in get("years/").text
    finish_jobs()
    assert Job.objects.get().state == "done"
    assert "53.8" in get().text
    Run.objects.update(revision=F("revision") + 1, state="running")
    assert "53.8" in get().text
    Run.objects.update(state="done")
    assert "Waiting to start" in get().text


def test_annotators_see_none_of_it(run, client_of):
    client = client_of(accounts("ann")[0])
    for path in ("", "sections/sections.svg", "sections/sections.csv", "sections/sections/"):
        assert client.get(f"/runs/{run.pk}/analysis/{path}").status_code == 403
    assert client.post(f"/corpora/{run.corpus_id}/metadata/citations/").status_code == 403
