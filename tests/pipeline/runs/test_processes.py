"""Runs in processes of their own, which are killed, doubled and queued."""

import asyncio
import subprocess
import tempfile
import time
from collections import Counter

import pytest
from redis import Redis

from nlpgen_site.service.private_redis import find_server
from nlpgen_site.service.queues import redis_answers
from pipeline.engines.options import ModelOptions
from pipeline.models import Chunk, Reply, Run
from pipeline.runs.creating import create_run
from pipeline.runs.results import completed
from tests.factories import make_corpus
from tests.model_server import MODEL
from tests.nlpgen_site.conftest import NLPGEN, environment  # noqa: F401
from tests.nlpgen_site.sample_jobs import eventually

SLOTS = 8


@pytest.fixture
def start(environment):  # noqa: F811
    started = []

    def start(*command, **variables):
        started.append(subprocess.Popen(command, env=environment | variables))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def line(server):
    names = ("--corpus", "corpus", "--run", "run", "--engine", "llm", "--fresh")
    return (*NLPGEN, "annotate", *names, "--url", server.url, "--concurrency", str(SLOTS))


def hold_until(server, condition):
    """Keeps the first calls waiting, so that the work cannot end before everyone has joined."""

    async def respond(call):
        while not condition():
            await asyncio.sleep(0.01)
        return "Answer: No"

    server.respond = respond


def test_after_sigkill_it_resumes_at_once_and_repeats_only_the_last_calls(start, line, server):
    make_corpus(papers=2, sentences=15)
    server.delay = 0.03
    first = start(*line)
    eventually(lambda: len(server.spans) > 120)
    first.kill()
    killed_at = time.monotonic()
    first.wait()
    recent = sum(ended > killed_at - 0.5 for _, ended in server.spans)
    assert Chunk.objects.exclude(holder="").exists()
    assert start(*line).wait(timeout=45) == 0
    assert completed(Run.objects.get()).count() == 30
    assert len(server.calls) - Reply.objects.count() <= recent + SLOTS


def test_two_commands_share_a_run_without_a_call_twice(start, line, server):
    corpus = make_corpus(papers=2, sentences=100)
    options = ModelOptions(url=server.url, fresh=True)
    create_run("run", corpus, "nlpgenx", "llm", options=options)
    hold_until(server, lambda: server.most_in_flight > SLOTS)
    assert [process.wait(timeout=60) for process in (start(*line), start(*line))] == [0, 0]
    assert set(Counter(call.prompt for call in server.calls).values()) == {2}
    assert Run.objects.get().done == 200


@pytest.mark.skipif(not find_server(), reason="there is no Redis server on PATH")
def test_rq_workers_share_a_run_through_an_emptied_redis(start, server):
    options = ModelOptions(url=server.url, model=MODEL, concurrency=SLOTS)
    run = create_run(
        "run", make_corpus(sentences=75), "nlpgenx", "llm", options=options, queued=True
    )
    hold_until(server, lambda: server.most_in_flight > SLOTS)
    with tempfile.TemporaryDirectory() as folder:
        url = f"unix://{folder}/redis.sock"
        where = ("--port", "0", "--unixsocket", f"{folder}/redis.sock", "--dir", folder)
        start(find_server(), *where, "--save", "", "--loglevel", "warning")
        eventually(lambda: redis_answers(url))
        start(*NLPGEN, "sweep", REDIS_URL=url)
        start(*NLPGEN, "worker", REDIS_URL=url)
        eventually(lambda: server.calls)
        Redis.from_url(url).flushall()
        start(*NLPGEN, "worker", REDIS_URL=url)
        eventually(lambda: Run.objects.filter(state="done").exists())
    assert completed(run).count() == 300
    assert len(server.calls) == Reply.objects.count() == 600
