"""Waiting for the database, and for a worker."""

import subprocess
from contextlib import closing

import pytest
from django.db import OperationalError, connection, connections
from django.utils import timezone

from nlpgen_site.jobs import run_job, start_job
from nlpgen_site.service import outages
from nlpgen_site.service.presence import present
from pipeline.models import Reply
from pipeline.runs import worker
from pipeline.runs.claims import Holder
from pipeline.runs.creating import create_run
from pipeline.runs.planning import plan
from pipeline.runs.results import completed
from tests.factories import make_corpus
from tests.nlpgen_site.conftest import NLPGEN, environment, run  # noqa: F401
from tests.nlpgen_site.sample_jobs import eventually, lose_the_database_once


def lock(other):
    is_sqlite = connection.vendor == "sqlite"
    connection.cursor().execute("PRAGMA busy_timeout=10" if is_sqlite else "SET lock_timeout=10")
    other.cursor().execute("BEGIN IMMEDIATE" if is_sqlite else "BEGIN; LOCK pipeline_result")


def disconnect(other):
    if connection.vendor == "sqlite":
        pytest.skip("PostgreSQL only")
    pid = connection.connection.info.backend_pid
    other.cursor().execute("SELECT pg_terminate_backend(%s, 5000)", [pid])


@pytest.mark.parametrize(
    ("fault", "said"), [(lock, "is locked"), (disconnect, "cannot be reached")]
)
def test_annotate_waits_and_loses_no_call(
    transactional_db, annotate, server, monkeypatch, caplog, fault, said
):
    make_corpus(papers=2, sentences=15)
    server.respond, server.delay = (lambda call: "Answer: No"), 0.02
    monkeypatch.setattr(worker, "SECONDS_BETWEEN_SAVES", 0.02)
    store_traces, faults = worker.store_traces, [fault]

    with closing(connections.create_connection("default")) as other:

        def store_then_fail(run, labelled):
            store_traces(run, labelled)
            if labelled and faults:
                faults.pop()(other)

        monkeypatch.setattr(worker, "store_traces", store_then_fail)
        monkeypatch.setattr(outages.logger, "filters", [lambda record: other.close() or True])
        monkeypatch.setattr(outages, "SECONDS_BETWEEN_TRIES", 0.01)
        made = annotate("--concurrency", "4", "--fresh")
    assert f"Waiting for the database, which {said}" in caplog.text
    assert "answers again" in caplog.text
    assert (made.state, made.done, completed(made).count()) == ("done", 30, 30)
    assert made.calls == len(server.calls) == Reply.objects.count() == 60


@pytest.mark.parametrize(
    "line",
    ["up --port 0", "worker", "sweep", "annotate --corpus c --run r --engine rules"],
    ids=lambda s: s[:8],
)
def test_a_database_that_is_down_at_the_start_is_waited_for(environment, tmp_path, line):  # noqa: F811
    away = {"DATABASE_URL": f"postgres://u:hunter2@{str(tmp_path).replace('/', '%2F')}/db"}
    log = tmp_path / "log"
    with log.open("w") as output:
        process = subprocess.Popen([*NLPGEN, *line.split()], env=environment | away, stderr=output)
    try:
        eventually(log.read_text)
        assert "Waiting for the database, which cannot be reached" in log.read_text()
        assert process.poll() is None and "hunter2" not in log.read_text()
    finally:
        process.terminate()
        process.wait()


def test_a_worker_waits_for_redis_at_its_start(environment, tmp_path):  # noqa: F811
    away, log = {"REDIS_URL": f"unix://{tmp_path}/none"}, tmp_path / "log"
    with log.open("w") as output:
        process = subprocess.Popen([*NLPGEN, "worker"], env=environment | away, stderr=output)
    try:
        eventually(log.read_text)
        assert "Waiting for the queue. Redis cannot be reached" in log.read_text()
    finally:
        process.terminate()
    assert process.wait() == 0


def test_a_single_sweep_does_not_wait(run, tmp_path):  # noqa: F811
    away = f"postgres://u@{str(tmp_path).replace('/', '%2F')}/db"
    swept = run("sweep", "--once", DATABASE_URL=away)
    assert swept.returncode == 1 and "cannot be reached" in swept.stderr


def test_a_claim_that_expired_during_a_wait_is_not_labelled_twice(db):
    made = create_run("r", make_corpus(papers=1, sentences=5), "nlpgenx", "rules")
    plan(made)
    holder = Holder(made)
    assert len(holder.claim(1)) == 1
    made.chunks.update(claimed_until=timezone.now())
    assert (holder.claim(1), holder.renew()) == ([], 1)
    holder.leave()


def test_a_job_outlasts_an_outage(transactional_db, tmp_path, caplog):
    job = start_job("Import", lose_the_database_once, None, path=str(tmp_path / "lost"))
    run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("done", 1)
    assert "Waiting for the database" in caplog.text


def test_a_wrong_password_is_not_waited_for():
    def connect():
        raise OperationalError('FATAL:  password authentication failed for user "u"')

    with pytest.raises(OperationalError):
        outages.outlast(connect)


def test_ctrl_c_ends_the_wait_even_if_tidying_up_fails():
    def work():
        try:
            raise KeyboardInterrupt
        finally:
            raise OperationalError("the connection is lost")

    with pytest.raises(KeyboardInterrupt):
        outages.outlast(work)


def test_a_queued_run_says_what_it_waits_for(pi_client, settings, tmp_path):
    corpus = make_corpus()
    first, second = (create_run(n, corpus, "nlpgenx", "rules", queued=True) for n in ("<a>", "b"))

    def page():
        return pi_client.get(second.get_absolute_url()).text

    assert "No worker seems to be running" in page()
    with present(["runs"]):
        eventually(lambda: "Waiting for a worker to take it up" in page())
    plan(first)
    holder = Holder(first)
    holder.claim(1)
    assert "which is labelling “&lt;a&gt;”" in page()
    holder.leave()
    settings.REDIS_URL = f"unix://{tmp_path}/none"
    assert "Redis cannot be reached" in page()
