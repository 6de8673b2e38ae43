"""The figures of a study with 13,200 judgements, over a run of 400,000 sentences.

python -m benchmarks.figures [--scale 1] [--seconds 15]

It builds a temporary installation, unless NLPGEN_HOME names one from `benchmarks.paper_size`.
That one gains a study.
"""

import argparse
import re
import subprocess
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks import paper_size
from benchmarks.served import NLPGEN, Judge, served, signed_in, spread

SECONDS_AN_ITEM = 0.1
SECONDS_BETWEEN_POLLS = 3
REPEATS = 20
PAGES = (
    "figures/",
    "figures/modules/is_generalised/",
    "figures/labels/1/",
    "figures/anchoring/",
    "figures/stand-in/",
    "figures/charts/anchoring.svg",
    "figures/score/?run={run}",
    "items/",
)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def nearly_judged_study():
    """As the finished study, but with one more verifier, who has yet to start."""
    from annotation.studies.assigning import assign
    from annotation.studies.sampling import draw_sample
    from annotation.studies.simulation import simulate_judgements
    from nlpgen_site.models import Account
    from pipeline.models import Run

    name = uuid.uuid4().hex[:8]
    study = draw_sample(name, Run.objects.get(name=paper_size.RUN))
    people = [Account.objects.create_user(f"{name}-{number}") for number in range(7)]
    assign(study, "independent", people[:3])
    assign(study, "verification", people[3:6])
    simulate_judgements(study, lambda protocol, item: 0.85)
    assign(study, "verification", people[3:], seats=4)
    return study, people[-1]


def judgements_shown(pi: requests.Session, url: str) -> int:
    return int(re.search(r'<progress value="(\d+)"', pi.get(f"{url}live/").text)[1])


def live_figures(pi: requests.Session, url: str, judge: Judge) -> None:
    seconds, before = [], judgements_shown(pi, url)
    for number in range(1, REPEATS + 1):
        judge.answer()
        began = time.perf_counter()
        if judgements_shown(pi, url) != before + number:
            raise SystemExit("The dashboard missed a judgement.")
        seconds.append(time.perf_counter() - began)
    print(f"Live figures after a new judgement: {spread(seconds)}")
    print(f"A judgement shows within {SECONDS_BETWEEN_POLLS + max(seconds):.1f} s")
    again = re.search(r'data-url="[^?]*(\?version=\w+)', pi.get(f"{url}live/").text)[1]
    seconds = [timed(lambda: pi.get(f"{url}live/{again}")) for _ in range(REPEATS)]
    print(f"A poll that finds nothing new: {spread(seconds)}")


def pages(pi: requests.Session, url: str, run: int, judge: Judge) -> None:
    for page in PAGES:
        address, seconds = url + page.format(run=run), []
        for _ in range(5):
            judge.answer()
            seconds.append(timed(lambda at=address: pi.get(at).raise_for_status()))
        print(f"{page}: {spread(seconds)}")


def report(study: str) -> None:
    command = [*NLPGEN, "report", "--study", study, "--format", "json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def judging(judge: Judge, seconds: int, *meanwhile: Callable[[], object]) -> str:
    """How long an annotator waits, while each of `meanwhile` is done at every poll."""
    until, waits = time.monotonic() + seconds, []

    def repeat(work: Callable[[], object]) -> None:
        while time.monotonic() < until:
            time.sleep(max(0, SECONDS_BETWEEN_POLLS - timed(work)))

    with ThreadPoolExecutor() as threads:
        others = threads.map(repeat, meanwhile)
        while time.monotonic() < until:
            waits.append(timed(judge.answer))
            time.sleep(SECONDS_AN_ITEM)
        list(others)
    return spread(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seconds", type=int, default=15, choices=range(1, 19), metavar="1-18")
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    with paper_size.installation(options.scale):
        from annotation.models import Batch
        from nlpgen_site.models import Account

        seconds = [timed(lambda: report(paper_size.STUDY)) for _ in range(5)]
        print(f"`nlpgen report`, from start to end: {spread(seconds)}")
        study, late = nearly_judged_study()
        pi = signed_in(Account.objects.get(username=paper_size.PI))
        batches = Batch.objects.filter(participant__account=late).order_by("pk")[:3]
        with served(options.port) as server:
            url = server.url + study.get_absolute_url()
            first, second, third = (Judge(server.url, batch) for batch in batches)
            live_figures(pi, url, first)
            pages(pi, url, study.run_id, first)
            print(f"Judging alone: {judging(second, options.seconds)}")
            others = (lambda: judgements_shown(pi, url), lambda: report(study.name))
            print(f"With the dashboard and reports: {judging(third, options.seconds, *others)}")


if __name__ == "__main__":
    main()
