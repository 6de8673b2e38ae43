import errno
import os
import threading
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections
from django.utils import timezone

from nlpgen_site.heartbeat import beating, last_beat
from nlpgen_site.jobs import MOST_ATTEMPTS, run_job, start_job, waiting_jobs
from nlpgen_site.models import Job
from nlpgen_site.service.tidying import KEPT_FOR, tidy
from nlpgen_site.uploads import keep_uploads
from tests.nlpgen_site.sample_jobs import eventually, fail, wait_for, write_file


def abandon(**fields):
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.update(state=Job.State.RUNNING, claimed_until=past, **fields)


def test_a_finished_job_shows_its_outcome_and_gives_its_file(pi, pi_client, finish_jobs):
    url = start_job("Export", write_file, pi, name="table.csv").get_absolute_url()
    assert "Waiting to start" in pi_client.get(url).text

    finish_jobs()

    assert pi_client.get(url, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    page = pi_client.get(url).text
    assert "Wrote &lt;it&gt;." in page
    assert "&lt;i&gt;From the details" in page
    assert b"".join(pi_client.get(f"{url}download/").streaming_content) == b"a,b"
    assert url in pi_client.get("/jobs/").text


def test_only_files_in_the_home_are_served(pi_client):
    job = Job.objects.create(state=Job.State.DONE, outcome={"file": __file__})
    assert "no longer kept" in pi_client.get(f"/jobs/{job.pk}/download/").text


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("refusal", "The file is empty."),
        ("crash", "ZeroDivisionError"),
        ("full", "disk is full"),
        ("unstorable", "TypeError"),
    ],
)
def test_a_failure_is_recorded_and_repeated_only_on_request(pi_client, finish_jobs, how, message):
    url = start_job("Import", fail, None, how=how).get_absolute_url()
    finish_jobs()
    assert message in pi_client.get(url).text
    assert not waiting_jobs()

    pi_client.post(f"{url}retry/")
    assert waiting_jobs()


def test_a_job_dispatched_twice_is_done_once(db):
    job = start_job("Export", write_file, None, name="once.csv")
    run_job(job.pk)
    run_job(job.pk)
    assert Job.objects.get().attempts == 1


def test_an_expired_claim_is_taken_over_unless_its_worker_still_beats(db, finish_jobs):
    job = start_job("Export", write_file, None, name="again.csv")
    abandon(attempts=1)
    with beating(job.pk):
        eventually(lambda: last_beat(job.pk))
        assert not waiting_jobs()
        run_job(job.pk)
        assert Job.objects.get().state == "running"
    finish_jobs()
    assert Job.objects.get().state == "done"


def test_a_job_that_keeps_killing_its_worker_is_given_up(db, finish_jobs):
    start_job("Export", write_file, None, name="never.csv")
    abandon(attempts=MOST_ATTEMPTS)
    finish_jobs()
    assert "interrupted 3 times" in Job.objects.get(state="failed").note


@pytest.mark.parametrize("how", ["stop", "stop, and fail to tidy up"])
def test_stopping_the_worker_puts_the_job_back_at_no_cost(db, how):
    job = start_job("Import", fail, None, how=how)
    with pytest.raises(KeyboardInterrupt):
        run_job(job.pk)
    assert Job.objects.values_list("state", "attempts").get() == ("waiting", 0)


def test_the_page_follows_a_job_that_holds_a_transaction(pi, page_of, tmp_path):
    page = page_of(pi)
    job = start_job("Import", wait_for, pi, path=str(tmp_path / "go"), in_transaction=True)
    page.goto(job.get_absolute_url())
    worker = threading.Thread(target=lambda: (run_job(job.pk), connections.close_all()))
    worker.start()
    try:
        page.get_by_text("3 of 7").wait_for()
    finally:
        (tmp_path / "go").touch()
        worker.join()
    page.get_by_role("link", name="See the people").click()
    page.get_by_text("made by a job").wait_for()


def test_old_jobs_go_with_their_files(db, finish_jobs):
    old, new = (
        start_job("Export", write_file, None, name=f"{age}/t.csv") for age in ("old", "new")
    )
    finish_jobs()
    old_file, long_ago = Job.objects.get(pk=old.pk).file, timezone.now() - 2 * KEPT_FOR
    Job.objects.filter(pk=old.pk).update(created_at=long_ago)
    os.utime(old_file, (0, long_ago.timestamp()))

    tidy()

    assert not old_file.parent.exists()
    assert Job.objects.get() == new
    assert Job.objects.get().file


def test_an_old_job_stays_while_its_file_is_new(db, finish_jobs):
    start_job("Export", write_file, None, name="retried/t.csv")
    finish_jobs()
    Job.objects.update(created_at=timezone.now() - 2 * KEPT_FOR)
    tidy()
    assert Job.objects.get().file


def test_forgotten_uploads_go_without_another_upload(db):
    old, new = (keep_uploads([SimpleUploadedFile("a.csv", b"a")]) for _ in range(2))
    os.utime(old, (0, 0))
    tidy()
    assert (old.exists(), new.exists()) == (False, True)


def test_an_upload_that_fills_the_disk_leaves_nothing(settings):
    def files():
        yield SimpleUploadedFile("first-of-two.csv", b"a")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        keep_uploads(files())
    assert not list(settings.HOME.glob("uploads/*/first-of-two.csv"))


def test_a_heartbeat_outlives_the_cache_of_figures():
    with beating(987):
        eventually(lambda: last_beat(987))
        cache.clear()
        assert last_beat(987)
