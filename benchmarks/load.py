"""Fifty annotators judge every two seconds, while a run writes and a PI watches the dashboard.

python -m benchmarks.load [--seconds 60] [--kills 20] [--scale 0.1]

With --kills, the web server, the run's worker and Redis are sent SIGKILL at random moments, and
annotators repeat what was not acknowledged, as their browsers would.
"""

import argparse
import multiprocessing
import os
import random
import re
import signal
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import requests

from benchmarks import paper_size
from benchmarks.served import Judge, Served, family_of, served, signed_in, spread
from tests.model_server import MODEL, ModelServer, plausible

ANNOTATORS = 50
SECONDS_AN_ITEM = 2
SECONDS_A_REPLY = 0.5
VICTIMS = ("-m gunicorn", "worker --queue runs", "(redis|valkey)-server")


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)
    acknowledged: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def half_judged_study():
    """2,200 items. The independent protocol is done, and fifty people are to verify."""
    from annotation.studies.assigning import assign
    from annotation.studies.sampling import SamplePlan, draw_sample
    from annotation.studies.simulation import simulate_judgements
    from nlpgen_site.models import Account
    from pipeline.models import Run

    study = draw_sample("load", Run.objects.get(), SamplePlan())
    assign(study, "independent", [Account.objects.create_user(f"done-{n}") for n in range(3)])
    simulate_judgements(study, lambda protocol, item: 0.8)
    people = [Account.objects.create_user(f"busy-{n}") for n in range(ANNOTATORS)]
    assign(study, "verification", people, seats=20)
    return study


def judge(person: Judge, until: float, record: Record) -> None:
    due = time.monotonic() + random.uniform(0, SECONDS_AN_ITEM)
    while due < until:
        time.sleep(max(0, due - time.monotonic()))
        began = time.perf_counter()
        while True:
            try:
                record.acknowledged.append(person.answer())
                break
            except requests.RequestException as error:
                record.errors.append(type(error).__name__)
                if time.monotonic() > until + 60:
                    raise
                time.sleep(0.5)
        record.seconds.append(time.perf_counter() - began)
        due = max(due + SECONDS_AN_ITEM, time.monotonic())


def watch(http: requests.Session, url: str, until: float, record: Record) -> None:
    while time.monotonic() < until:
        began = time.perf_counter()
        try:
            http.get(url, timeout=30).raise_for_status()
            record.seconds.append(time.perf_counter() - began)
        except requests.RequestException as error:
            record.errors.append(type(error).__name__)
        time.sleep(2)


@contextmanager
def model_server() -> Iterator[str]:
    """In a process of its own, so that it does not slow the clients that are timing."""
    spawning = multiprocessing.get_context("spawn")
    address = spawning.SimpleQueue()
    process = spawning.Process(target=_serve_model, args=[address])
    process.start()
    try:
        yield address.get()
    finally:
        process.kill()


def _serve_model(address) -> None:
    with ModelServer(plausible, delay=SECONDS_A_REPLY, keep_calls=False) as server:
        address.put(server.url)
        signal.pause()


def kill_at_random(server: Served, kills: int, seconds: float) -> None:
    began = time.monotonic()
    for number, moment in enumerate(sorted(random.uniform(0, seconds) for _ in range(kills))):
        time.sleep(max(0, began + moment - time.monotonic()))
        victim = VICTIMS[number % len(VICTIMS)]
        while not (pids := [p for p, c in family_of(server.pid).items() if re.search(victim, c)]):
            time.sleep(0.1)
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, choices=range(10, 141), metavar="10-140")
    parser.add_argument("--kills", type=int, default=0)
    parser.add_argument("--scale", type=float, default=0.1)
    options = parser.parse_args()
    with paper_size.empty_installation(), model_server() as model_url:
        from annotation.models import Batch, Judgement
        from nlpgen_site.models import Account
        from pipeline.models import Run

        sizes = (round(size * options.scale) for size in (paper_size.PAPERS, paper_size.SENTENCES))
        corpus = paper_size.labelled_corpus(*sizes).corpus
        study = half_judged_study()
        pi = signed_in(Account.objects.create_user("watcher", is_pi=True))
        batches = Batch.objects.filter(protocol="verification", module="about_outcome")
        judging, watching = Record(), Record()
        with served() as server, ThreadPoolExecutor(ANNOTATORS + 1) as threads:
            people = [Judge(server.url, batch) for batch in batches]
            start_run(pi, server.url, corpus, model_url)
            until = time.monotonic() + options.seconds
            live = f"{server.url}{study.get_absolute_url()}live/"
            work = [threads.submit(judge, person, until, judging) for person in people]
            work.append(threads.submit(watch, pi, live, until, watching))
            kill_at_random(server, options.kills, options.seconds)
            for task in work:
                task.result()
        judged = Judgement.objects.filter(source=Judgement.Source.BROWSER)
        stored = Counter(judged.values_list("submission", flat=True))
        run = Run.objects.latest("pk")
    print(f"{len(people)} annotators, {options.kills} kills: {spread(judging.seconds)}")
    print(f"Requests that failed and were repeated: {dict(Counter(judging.errors)) or 'none'}")
    print(f"Dashboard: {spread(watching.seconds)}, {len(watching.errors)} failed")
    print(f"The run stored {run.calls:,} calls")
    if stored != Counter(judging.acknowledged):
        raise SystemExit("The stored judgements are not the acknowledged ones.")
    print(f"All {len(stored):,} acknowledged judgements are stored, each once.")


def start_run(pi: requests.Session, url: str, corpus, model_url: str) -> None:
    from lxml import html

    page = html.fromstring(pi.get(f"{url}/runs/new/").text)
    chosen = {"name": "writing", "corpus": corpus.pk, "engine": "llm", "concurrency": 128}
    form = dict(page.forms[-1].form_values()) | chosen | {"url": model_url, "model": MODEL}
    if not pi.post(f"{url}/runs/new/", form).history:
        raise SystemExit("The run was not started.")


if __name__ == "__main__":
    main()
