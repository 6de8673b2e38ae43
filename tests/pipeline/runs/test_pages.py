import gc
import zlib
from zipfile import ZipFile

import pytest
from django.core import serializers
from django.core.management import CommandError

from annotation.studies.sampling import draw_sample
from nlpgen_site.models import AuditEntry, Job
from pipeline.models import Reply, Run, Trace
from pipeline.runs import dispatch, worker
from pipeline.runs.claims import Holder
from pipeline.runs.dispatch import take_turn, waiting_runs
from pipeline.runs.planning import plan
from tests.factories import make_corpus, make_run
from tests.model_server import error, plausible

KEY = "sk-very-secret"


@pytest.fixture
def corpus(db):
    return make_corpus(papers=2, sentences=15)


@pytest.fixture
def start(pi_client, corpus, server):
    def post(**changes):
        usual = {"name": "run", "corpus": corpus.pk, "scheme": "nlpgenx", "engine": "llm"}
        return pi_client.post("/runs/new/", usual | {"url": server.url} | changes, follow=True)

    return post


@pytest.fixture
def steer(pi_client):
    def post(action, name="run"):
        url = Run.objects.get(name=name).get_absolute_url()
        return pi_client.post(f"{url}steer/", {"action": action}, follow=True)

    return post


def work():
    while tasks := waiting_runs():
        take_turn(tasks[0].id)


def text_at(client, suffix=""):
    response = client.get(Run.objects.get().get_absolute_url() + suffix)
    assert response.status_code == 200
    return response.getvalue().decode()


def test_the_form_marks_the_baseline_and_summarises_each_scheme(pi_client, corpus):
    text = pi_client.get("/runs/new/").text
    assert "only 12% of final labels" in text
    assert "ref_study reads the whole sentence" in text


def test_a_wrong_model_is_refused_on_the_form(start):
    assert "has no model “other”" in start(model="other").text
    assert not Run.objects.exists()


def test_a_trial_projects_the_cost_and_goes_on_with_no_call_twice(start, steer, pi_client, server):
    server.respond = lambda call: "<b>Not so.</b>\nAnswer: No"
    start(trial="")
    work()
    text = text_at(pi_client)
    assert "<dt>Calls</dt><dd>60</dd>" in text and "<dd>6,000</dd>" in text
    assert text.count("&lt;b&gt;Not so.") == 20
    steer("resume")
    work()
    assert (Run.objects.get().state, len(server.calls)) == ("done", 60)
    assert "Draw a sample" in text_at(pi_client)


def test_a_trial_on_the_command_line(nlpgen, corpus, server):
    server.respond = lambda call: "Not so.\nAnswer: No"
    line = ("--corpus", "corpus", "--run", "run", "--engine", "llm", "--url", server.url)
    nlpgen("annotate", *line, "--trial")
    output = nlpgen("annotate", *line, "--trial", "--passes", "1")
    assert output.count("Not so.") == 20
    assert "Projected for 30 sentences: 30 calls" in output and "Tokens: 3,000 read" in output
    with pytest.raises(CommandError, match="no list of models"):
        nlpgen("annotate", *line, "--url", f"{server.url}/wrong")
    assert "labelled 30 of 30" in nlpgen("annotate", *line)


def test_pause_cancel_and_resume(start, steer, server):
    start()
    for action in ("pause", "cancel"):
        steer(action)
        assert waiting_runs() == []
    assert "already cancelled" in steer("pause").text
    steer("resume")
    work()
    assert Run.objects.get().done == 30


def test_failures_are_shown_by_cause_and_can_be_retried(start, steer, pi_client, server):
    server.respond = lambda call: "Mumble." if "0-2" in call.sentence else plausible(call)
    start()
    work()
    assert "Unreadable" in text_at(pi_client)
    sentence = Run.objects.get().results.get(is_complete=False).sentence_id
    assert f"sentences/{sentence}/" in text_at(pi_client, "sentences/?failed=1")
    assert text_at(pi_client, f"sentences/{sentence}/").count("<pre>Mumble.") == 9
    server.respond = plausible
    steer("retry")
    work()
    assert "Unreadable" not in text_at(pi_client)


def stopped_with_failures(start, server):
    """Twenty of thirty sentences have results, and three of those failed."""
    server.respond = lambda call: "Answer: No"
    start(trial="")
    work()
    run = Run.objects.get()
    ids = list(run.results.order_by("sentence_id").values_list("sentence_id", flat=True))
    run.results.filter(sentence_id__in=ids[:3]).update(is_complete=False, failure="unreadable")
    return run, set(ids)


def standing():
    run = Run.objects.get(name="run")
    complete = run.results.filter(is_complete=True).values_list("sentence_id", flat=True)
    assert run.done == run.results.count()
    return run.state, set(complete)


@pytest.mark.parametrize(
    ("actions", "state"),
    [([], "paused"), (["resume", "pause"], "paused"), (["resume", "cancel"], "cancelled")],
)
def test_a_retry_labels_the_failed_alone(start, steer, server, actions, state):
    run, tried = stopped_with_failures(start, server)
    for action in actions:
        steer(action)
        plan(run)
    assert f"the run is {state} once more" in steer("retry").text
    work()
    assert standing() == (state, tried)
    steer("retry")
    assert waiting_runs() == []
    steer("resume")
    work()
    assert (standing()[0], len(standing()[1])) == ("done", 30)


def test_a_retry_that_was_stopped_goes_on_as_a_retry(start, steer, server):
    _, tried = stopped_with_failures(start, server)
    for action in ("resume", "cancel", "retry"):
        steer(action)
    assert "Resume the retry" in steer("pause").text
    steer("carry-on")
    work()
    assert standing() == ("cancelled", tried)
    assert "no trial or retry to finish" in steer("carry-on").text


def test_only_the_command_takes_in_new_papers_with_its_retry(annotate, steer, corpus, server):
    server.respond = lambda call: "Mumble." if "0-2" in call.sentence else plausible(call)
    later = corpus.papers.filter(pk=corpus.papers.latest("pk").pk)
    later.update(quarantine_reason="Not yet.")
    annotate()
    later.update(quarantine_reason="")
    steer("retry")
    work()
    assert Run.objects.values_list("state", "done", "total").get() == ("done", 15, 15)
    server.respond = plausible
    assert annotate().results.filter(is_complete=True).count() == 30


def test_a_worker_from_before_a_retry_leaves_it_to_the_next(start, steer, server):
    run, _ = stopped_with_failures(start, server)
    holder = Holder(run)
    steer("retry")
    assert holder.claim(1) == []
    holder.leave()


def test_a_trial_that_the_server_stopped_goes_on_as_a_trial(start, steer, pi_client, server):
    start(trial="")
    server.key = KEY
    work()
    assert "Resume the trial" in text_at(pi_client)
    server.key = ""
    for _ in range(2):
        steer("carry-on")
        work()
        assert Run.objects.values_list("state", "done", "is_trial").get() == ("paused", 20, True)
    assert "Resume the trial" not in text_at(pi_client)


def test_the_same_line_finishes_a_stopped_trial(annotate, corpus, server):
    server.respond = lambda call: error(401)
    with pytest.raises(CommandError):
        annotate("--trial")
    stopped = Run.objects.get()
    server.respond = plausible
    run = annotate("--trial")
    assert (run.pk, run.done, run.is_trial) == (stopped.pk, 20, True)


def test_no_new_run_deletes_a_trial(start, annotate, pi_client):
    trial = annotate("--trial")
    assert "already a run called “run”" in start().text
    assert 'value="run 2"' in pi_client.get(f"/runs/new/?like={trial.pk}").text
    annotate("--trial", "--passes", "1")
    annotate("--passes", "5")
    kept = {run.name: run.results.count() for run in Run.objects.all()}
    assert kept == {"run (trial 1)": 20, "run (trial 2)": 20, "run": 30}


def test_a_waiting_run_gives_way_to_another(start, server, monkeypatch):
    monkeypatch.setattr(worker, "SECONDS_BETWEEN_SAVES", 0.02)
    monkeypatch.setattr(dispatch, "TURN_SECONDS", 0)
    start()
    start(name="other")
    server.respond = lambda call: error(503)
    take_turn(waiting_runs()[0].id)
    assert len(waiting_runs()) == 2


@pytest.mark.parametrize("inside_the_address", [False, True])
def test_a_key_reaches_the_workers_and_nothing_else(
    start, steer, pi_client, server, finish_jobs, caplog, settings, inside_the_address
):
    server.key = KEY
    server.respond = lambda c: error(400, f"Bad, {KEY}") if "0-2" in c.sentence else plausible(c)
    given = {"url": f"{server.url}?key={KEY}"} if inside_the_address else {"key": KEY}
    seen = [start(**given, model="other").text, start(**given).text]
    work()
    run = Run.objects.get()
    assert run.results.filter(is_complete=True).count() == 29
    failed = run.results.get(is_complete=False).sentence_id
    pages = ("", "settings/", "labels.csv", f"sentences/{failed}/")
    seen += [text_at(pi_client, page) for page in pages]
    seen += [pi_client.get(f"/runs/new/?like={run.pk}").text, caplog.text]
    steer("export")
    finish_jobs()
    with ZipFile(Job.objects.get().file) as archive:
        seen += [archive.read(name).decode() for name in archive.namelist()]
    seen += [serializers.serialize("json", m.objects.all()) for m in (Run, Job, AuditEntry)]
    seen += [zlib.decompress(reply.body).decode() for reply in Reply.objects.all()]
    assert not any(KEY in text for text in seen)
    [kept] = (settings.HOME / "keys").glob(f"*{run.token}*")
    assert kept.stat().st_mode & 0o077 == 0
    steer("delete")
    finish_jobs()
    assert not kept.exists()


def test_a_changed_key_pauses_the_run_until_it_is_given(start, steer, pi_client, server, caplog):
    start()
    server.key = KEY
    work()
    assert "needs a key" in text_at(pi_client)
    gc.collect()
    assert "never retrieved" not in caplog.text
    pi_client.post(f"{Run.objects.get().get_absolute_url()}settings/", {"key": KEY})
    steer("resume")
    work()
    assert Run.objects.get().state == "done"


def test_a_run_in_use_is_archived_and_another_deleted(steer, pi_client, corpus, finish_jobs):
    draw_sample("study", make_run(corpus))
    spare = make_run(corpus, "spare")
    assert "is used by “study”" in steer("delete").text
    steer("archive")
    assert ">run</a>" not in pi_client.get("/runs/").text
    assert ">run</a>" in pi_client.get("/runs/?archived").text
    steer("delete", "spare")
    finish_jobs()
    assert Run.objects.count() == 1 and not Trace.objects.filter(run_id=spare.pk).exists()


def test_an_archive_is_imported_from_the_page(pi_client, corpus, nlpgen, finish_jobs, tmp_path):
    make_run(corpus)
    nlpgen("export_run", "--run", "run", "--output", tmp_path / "run.zip")
    with (tmp_path / "run.zip").open("rb") as file:
        pi_client.post("/runs/import/", {"file": file, "name": "copy"})
    finish_jobs()
    assert Run.objects.get(name="copy").results.count() == 30


def test_the_page_follows_a_run_to_its_end(page_of, pi, server):
    make_corpus(papers=1, sentences=5)
    page = page_of(pi)
    page.goto("/runs/new/")
    page.get_by_label("Name", exact=True).fill("First")
    assert not page.get_by_label("Server address").is_visible()
    page.get_by_label("Language model").check()
    page.get_by_label("Server address").fill(server.url)
    page.get_by_role("button", name="Start the run").click()
    page.get_by_text("of 5 sentences").wait_for()
    work()
    page.get_by_role("link", name="Draw a sample").wait_for()
