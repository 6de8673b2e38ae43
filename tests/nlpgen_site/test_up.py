"""The service as users run it, with real gunicorn, Redis and workers."""

import os
import re
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from unittest.mock import Mock

import pytest
from django.core.cache import caches
from django.core.management import CommandError
from redis import Redis

from nlpgen_site.heartbeat import last_beat
from nlpgen_site.jobs import start_job
from nlpgen_site.models import Job
from nlpgen_site.service import serving
from nlpgen_site.service.address import answers
from nlpgen_site.service.private_redis import find_server, running_url
from tests.nlpgen_site.sample_jobs import eventually, wait_for, write_file

FAKE_VLLM = f"""#!{sys.executable}
import http.server, os, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

print(os.environ["VLLM_SYSTEM_START_DATE"], "vllm", *sys.argv[1:], flush=True)
http.server.HTTPServer(("127.0.0.1", int(sys.argv[-1])), Handler).serve_forever()
"""


def processes():
    """The living ones, as (id, parent, group, command)."""
    columns = "stat=,pid=,ppid=,pgid=,args="
    listing = subprocess.check_output(["ps", "-ww", "-eo", columns], text=True)
    rows = (line.split(maxsplit=4) for line in listing.splitlines())
    return [(*map(int, ids), command) for state, *ids, command in rows if state[0] != "Z"]


def children_of(process):
    return {pid: command for pid, parent, _, command in processes() if parent == process.pid}


def any_left_of(children):
    return any(group in children for _, _, group, _ in processes())


def is_done(job):
    return Job.objects.filter(pk=job.pk, state="done").exists()


def worker_on(job):
    return int(eventually(lambda: (beat := last_beat(job.pk)) and beat.note))


@pytest.mark.skipif(not find_server(), reason="there is no Redis server on PATH")
def test_nothing_is_lost_to_kills_and_nothing_outlives_up(start_up, nlpgen, tmp_path):
    up, log = start_up("--port", "0")
    link = re.search(r"http://\S+/sign-in/\S+", log.read_text()).group()
    assert "private Redis" in log.read_text()
    assert answers(link)
    with pytest.raises(CommandError, match="already running"):
        nlpgen("restore", "any.zip")
    eventually(lambda: "are being taken" in nlpgen("doctor", "workers"))

    slow = start_job("Slow", wait_for, None, path=str(tmp_path / "go"))
    worker = worker_on(slow)
    queued = start_job("Queued", write_file, None, name="queued.csv")
    with Redis.from_url(running_url()) as redis:
        eventually(lambda: redis.llen("rq:queue:jobs"))
        redis.flushall()
        eventually(lambda: redis.llen("rq:queue:jobs"))
        assert redis.llen("rq:queue:jobs") == 1

    first = children_of(up)
    killed = [pid for pid in first if re.search("(redis|valkey)-server|gunicorn", first[pid])]
    assert len(killed) == 2
    assert worker in first
    for pid in [worker, *killed]:
        os.kill(pid, signal.SIGKILL)
    (tmp_path / "go").touch()
    eventually(lambda: is_done(queued) and answers(link))
    # Spares the test the ten seconds in which these would expire.
    caches["signs"].delete(f"job-{slow.pk}")
    Job.objects.filter(pk=slow.pk).update(claimed_until=slow.created_at)
    eventually(lambda: is_done(slow))

    children = first | children_of(up)
    up.kill()
    eventually(lambda: not any_left_of(children))
    assert "Traceback" not in log.read_text()


def test_without_redis_with_a_model_and_behind_a_proxy(start_up, tmp_path):
    (tmp_path / "vllm").write_text(FAKE_VLLM)
    (tmp_path / "vllm").chmod(0o700)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = ["--public-url", "https://Lab.example.org/", "--model", "tiny", "--vllm-args=-tp 2"]
    up, log = start_up("--port", str(port), *options, PATH=str(tmp_path))
    assert "the built-in sweep" in log.read_text()
    assert "2026-01-01 vllm serve tiny -tp 2" in log.read_text()

    link = re.search(r"https://lab.example.org(/sign-in/\S+)", log.read_text()).group(1)
    proxy = HTTPConnection("127.0.0.1", port)
    proxy.request("GET", link, headers={"Host": "lab.example.org", "X-Forwarded-Proto": "https"})
    response = proxy.getresponse()
    assert response.status == 200
    assert "Secure" in response.headers["Set-Cookie"]
    proxy.close()

    job = start_job("Slow", wait_for, None, path=str(tmp_path / "never"))
    children = children_of(up)
    assert worker_on(job) in children
    up.send_signal(signal.SIGINT)
    assert up.wait(60) == 0
    eventually(lambda: not any_left_of(children), seconds=2)
    assert Job.objects.get().state == "waiting"
    assert "Traceback" not in log.read_text()


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("-tp 2", "tiny"),
        ("--served-model-name oss other -tp 2", "oss"),
        ("--served_model_name=oss", "oss"),
    ],
)
def test_the_form_gets_the_name_that_vllm_serves(monkeypatch, given, name):
    monkeypatch.setattr(serving.shutil, "which", lambda *args, **options: "vllm")
    supervisor = Mock(environment={})
    serving._start_model(supervisor, serving.Service("", 0, "", False, True, "tiny", given))
    assert supervisor.environment["NLPGEN_MODEL"] == name


def test_on_macos_nothing_is_loaded_before_the_fork():
    script = (
        "import sys, unittest.mock as mock; sys.platform = 'darwin';"
        "from nlpgen_site.service import gunicorn_settings as settings;"
        "settings.when_ready(mock.Mock(cfg=settings));"
        "print(settings.preload_app, 'django.urls' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False False\n"


def test_a_busy_port_gets_a_plain_message(run):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        refused = run("up", "--port", str(port))
    assert refused.returncode == 1
    assert f"Port {port} is already in use" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_the_deployment_checks_pass_under_a_public_url(run):
    checks = ["check", "--deploy", "--fail-level", "WARNING"]
    checked = run(*checks, NLPGEN_PUBLIC_URL="https://lab.example.org:8443")
    assert checked.returncode == 0, checked.stderr


@pytest.mark.any_database
def test_a_command_works_on_an_empty_home(run, tmp_path):
    invited = run("invite", "ana", NLPGEN_HOME=str(tmp_path / "empty"), DATABASE_URL="")
    assert (invited.returncode, invited.stderr) == (0, "")
    assert "/sign-in/" in invited.stdout
