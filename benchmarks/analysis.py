"""How fast a run of 400,000 sentences is analysed, and how often the intervals hold the truth.

python -m benchmarks.analysis [--scale 0.1]
python -m benchmarks.analysis --coverage
"""

import argparse
import html
import re
import resource
import time

import numpy as np

from benchmarks import paper_size
from pipeline.analysis.resampling import shares

TRIALS = 2_000
TRUE_SHARE = 0.2


def timed(work, *arguments):
    """What it gives, with the seconds on the clock and on the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    given = work(*arguments)
    return given, time.perf_counter() - clock, time.process_time() - processor


def speed() -> None:
    from django.core.cache import cache
    from django.test import Client

    from nlpgen_site.jobs import run_job, waiting_jobs
    from nlpgen_site.models import Account
    from pipeline.analysis.pages.topics import TOPICS
    from pipeline.models import Run

    run, client = Run.objects.get(name=paper_size.RUN), Client(SERVER_NAME="localhost")
    client.force_login(Account.objects.get(username=paper_size.PI))
    client.get("/runs/")  # A server has loaded its code before the first request.
    cache.clear()
    print(f"{run.results.count():,} sentences\n{'':44} {'clock':>8} {'CPU':>8}")

    def show(title: str, clock: float, processor: float) -> None:
        print(f"{title:44} {clock:7.2f}s {processor:7.2f}s")

    def fetch(url: str) -> bytes:
        response = client.get(url)
        if response.status_code != 200:
            raise SystemExit(f"{url} answered {response.status_code}")
        return response.getvalue()

    base = f"/runs/{run.pk}/analysis/"
    show("First visit, which starts the job", *timed(fetch, base)[1:])
    for task in waiting_jobs():
        show("The job: figures, intervals and charts", *timed(run_job, task.id)[1:])
    for topic in TOPICS:
        page, *seconds = timed(fetch, f"{base}{topic}/")
        show(f"Page: {topic}", *seconds)
        urls = re.findall(rf'(?:href|src|hx-get)="({base}{topic}/[^"]+)"', page.decode())
        parts = {url: timed(fetch, html.unescape(url))[1:] for url in dict.fromkeys(urls)}
        slowest = max(parts, key=parts.get)
        show(
            f"  slowest of its {len(parts)} files: {slowest.split(topic + '/')[1]}", *parts[slowest]
        )
    show("Page: the corpus's metadata", *timed(fetch, f"/corpora/{run.corpus_id}/metadata/")[1:])
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def coverage() -> None:
    """Simulated papers of about 40 sentences, whose own shares vary around the true one."""
    chance = np.random.default_rng(0)
    print("Papers  Resampling papers  Sentences as independent")
    for papers in (5, 10, 30, 100):
        held = np.zeros(2)
        for _ in range(TRIALS):
            lengths = 1 + chance.negative_binomial(4, 4 / 43, papers)
            counts = chance.binomial(
                lengths, chance.beta(10 * TRUE_SHARE, 10 - 10 * TRUE_SHARE, papers)
            )
            (found,) = shares(counts[:, None].astype(float), lengths[:, None].astype(float))
            low, high = found.interval or (found.value, found.value)
            margin = 1.96 * np.sqrt(found.value * (1 - found.value) / found.n)
            held += low <= TRUE_SHARE <= high, abs(found.value - TRUE_SHARE) <= margin
        print(f"{papers:6} {held[0] / TRIALS:18.0%} {held[1] / TRIALS:25.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--coverage", action="store_true")
    options = parser.parse_args()
    if options.coverage:
        coverage()
    else:
        with paper_size.installation(options.scale):
            speed()
