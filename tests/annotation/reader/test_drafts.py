import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nlpgen_site.models import Job
from pipeline.models import Corpus, Draft, Run, Sentence, Trace
from pipeline.runs.dispatch import take_turn, waiting_runs
from tests.factories import make_run
from tests.model_server import ModelServer

TEXT = "Larger models outperform smaller models. We thank the reviewers."


@pytest.fixture
def check(pi_client, finish_jobs):
    def post(**given):
        response = pi_client.post("/drafts/", {"scheme": "nlpgenx", "engine": "rules"} | given)
        if response.status_code != 302:
            return response
        assert "Waiting to start" in pi_client.get(response.url).text
        finish_jobs()
        while tasks := waiting_runs():
            take_turn(tasks[0].id)
        return pi_client.get(response.url)

    return post


def test_bare_generics_come_first_and_the_draft_stays_out_of_the_way(check, pi_client):
    page = check(text=TEXT)
    bare, unhedged = page.context["watched"]
    assert [line.sentence.index for line in bare.lines] == [0]
    assert (unhedged.lines, unhedged.count) == ([], 1)
    assert page.text.index("Bare generics") < page.text.index('id="text"')
    assert "Rule baseline" in page.text
    draft = Draft.objects.get()
    for url in ("/", "/corpora/", "/runs/", "/runs/?archived", "/runs/new/", "/studies/new/"):
        assert draft.run.name not in pi_client.get(url).text, url
    pi_client.post(f"/drafts/{draft.pk}/delete/")
    assert not any(model.objects.exists() for model in (Draft, Corpus, Run, Sentence, Trace))


def test_a_model_checks_an_upload_that_has_none_of_the_schemes_sections(check):
    file = SimpleUploadedFile("mine.md", f"# Mine\n\n## Oddities\n\n{TEXT}".encode())
    with ModelServer() as server:
        server.key = "sk-secret"
        page = check(file=file, engine="llm", url=server.url, key=server.key)
    assert "2 of 2 sentences checked" in page.text
    assert (page.context["failed"], str(Draft.objects.get())) == (0, "mine.md")
    assert "sk-secret" not in str(Job.objects.get().arguments)


def test_what_cannot_be_checked_says_why(check):
    assert "Paste some text" in check().text
    refused = check(text=TEXT, scheme="five-dimensions")
    assert "has no rules" in refused.text
    assert TEXT in refused.text
    assert not Draft.objects.exists()
    assert "content is not a PDF" in check(file=SimpleUploadedFile("a.pdf", b"Words.")).text


def test_a_trained_model_brings_its_own_scheme(check, nlpgen):
    make_run(scheme="zoning", name="zones")
    nlpgen("train", "--run=zones", "--model=zoner", "--method=naive-bayes")
    page = check(text=TEXT, engine="trained", trained_model="zoner")
    assert "2 of 2 sentences checked" in page.text
    assert "under zoning, with zoner" in page.text
