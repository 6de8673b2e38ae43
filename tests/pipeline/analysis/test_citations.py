import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from django.core.management import CommandError
from django.utils import timezone

from pipeline.analysis.citations import semantic_scholar
from pipeline.models import Corpus, Paper


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        ids = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["ids"]
        server.asked.append(SimpleNamespace(path=self.path, key=self.headers["x-api-key"], ids=ids))
        papers = [{"citationCount": server.known[i]} if i in server.known else None for i in ids]
        usual = (200, papers) if any(papers) else (400, {"error": "No valid paper ids given"})
        status, body = (server.faults.pop(0) if server.faults else None) or usual
        if status:
            self.send_response(status)
            if status == 429:
                self.send_header("Retry-After", body.get("wait", "7"))
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(settings, monkeypatch):
    """A local stand-in for Semantic Scholar. The client's waits are noted, not waited."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.known, server.faults, server.asked, server.waits = {}, [], [], []
        settings.SEMANTIC_SCHOLAR_URL = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(semantic_scholar, "time", SimpleNamespace(sleep=server.waits.append))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(nlpgen):
    return lambda *more: nlpgen("fetch_citations", "--corpus", "corpus", *more)


def add(**papers):
    corpus, _ = Corpus.objects.get_or_create(name="corpus")
    Paper.objects.bulk_create(Paper(corpus=corpus, name=n, **facts) for n, facts in papers.items())


def counts():
    return dict(Paper.objects.values_list("name", "citations"))


def test_each_id_is_tried_and_an_unknown_paper_is_missing(service, fetch, settings):
    settings.SEMANTIC_SCHOLAR_KEY = "a-key"
    add(
        acl={"anthology_id": "W12-3903"},
        recent={"anthology_id": "2020.acl-main.207"},
        preprint={"doi": "10.1000/x", "arxiv_id": "1706.03762"},
        unknown={"doi": "10.1000/y"},
        nameless={},
    )
    service.known = {
        "ACL:W12-3903": 0,
        "DOI:10.18653/v1/2020.acl-main.207": 8,
        "ARXIV:1706.03762": 99,
    }
    assert "3 papers. Unknown to Semantic Scholar: 1. Without an id: 1." in fetch()
    assert counts() == {"acl": 0, "recent": 8, "preprint": 99, "unknown": None, "nameless": None}
    assert Paper.objects.filter(citations_fetched_on=timezone.now().date()).count() == 3
    first = service.asked[0]
    assert (first.path, first.key) == ("/graph/v1/paper/batch?fields=citationCount", "a-key")


def test_counts_are_replaced_only_on_request_and_never_by_nothing(service, fetch):
    add(a={"doi": "10.1/a", "citations": 1}, b={"doi": "10.1/b", "citations": 2})
    service.known = {"DOI:10.1/a": 50}
    fetch()
    assert not service.asked
    fetch("--refresh")
    assert counts() == {"a": 50, "b": 2}


def test_it_keeps_to_the_limits_and_waits_out_trouble(service, fetch):
    add(**{f"p{n}": {"doi": f"10.1/{n}"} for n in range(501)})
    service.known, service.faults = {"DOI:10.1/7": 3}, [(429, {}), (503, {}), (0, "hangs up")]
    assert "1 paper. Unknown to Semantic Scholar: 500." in fetch()
    assert [len(request.ids) for request in service.asked] == [500, 500, 500, 500, 1]
    assert service.waits == [0, 7, 2.1, 4.2, 1.05]


def test_a_wait_is_announced_and_bounded(service):
    service.faults, said = [(429, {"wait": "86400"}), (500, {})], []
    assert semantic_scholar.SemanticScholar(said.append).citation_counts(["DOI:x"]) == [None]
    assert service.waits == [0, 120, 2.1]
    assert said[0] == "Semantic Scholar answered 429. Trying again in 120 s."


@pytest.mark.parametrize(
    ("faults", "said"),
    [
        ([(429, {})] * 8, "answered 429 in 8 tries. A key of your own"),
        ([(0, "hangs up")] * 3, "could not be reached"),
        ([(403, {})], "refused a request without NLPGEN_SEMANTIC_SCHOLAR_KEY"),
        ([(400, {"error": "Unrecognized or unsupported fields"})], "answered 400"),
        ([(200, [])], "one entry for each paper"),
        ([(200, [{"citationCount": -1}])], "one entry for each paper"),
    ],
)
def test_a_failure_is_named_and_keeps_the_earlier_batches(
    service, fetch, monkeypatch, faults, said
):
    monkeypatch.setattr("pipeline.analysis.citations.fetching.MOST_IDS", 1)
    add(a={"doi": "10.1/a"}, b={"doi": "10.1/b"})
    service.known, service.faults = {"DOI:10.1/a": 3, "DOI:10.1/b": 4}, [None, *faults]
    with pytest.raises(CommandError, match=f"{said}.* 1 paper were stored"):
        fetch()
    assert counts() == {"a": 3, "b": None}


def test_a_corpus_without_ids_is_told_where_they_come_from(service, fetch):
    add(a={})
    with pytest.raises(CommandError, match="An id is read from"):
        fetch()


def test_the_button_starts_a_job_and_the_analysis_gives_the_date(
    run, service, pi_client, finish_jobs
):
    Paper.objects.filter(name="p7").update(doi="10.1/7")
    service.known = {"DOI:10.1/7": 12}
    metadata, analysis = (
        f"/corpora/{run.corpus_id}/metadata/",
        f"/runs/{run.pk}/analysis/citations/",
    )
    assert "Fetch the 1 missing" in pi_client.get(metadata).text
    assert "The counts were imported." in pi_client.get(analysis).text
    job = pi_client.post(f"{metadata}citations/").url
    assert not service.asked
    finish_jobs()
    assert "Fetched citation counts for 1 paper." in pi_client.get(job).text
    today = timezone.now()
    assert f"from Semantic Scholar on {today.day} {today:%B %Y}" in pi_client.get(analysis).text
