"""How long a conclusion with five predictors takes, on 400,000 texts, and whom it slows.

python -m benchmarks.concluding [--rows 400000] [--home FOLDER]

A folder that it has filled before is used again.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import nlpgen
from benchmarks.figures import timed
from benchmarks.served import NLPGEN, Judge, served, signed_in, spread

PREDICTORS = ("site", "year", "length", "is_reply", "score")
ESTIMATE = ["estimate", "--study=audit", "--answer=kind", f"--predictors={','.join(PREDICTORS)}"]


def build(home: nlpgen.Home, rows: int) -> None:
    chance = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": [f"t{number}" for number in range(rows)],
            "site": chance.choice(["blog", "forum", "wiki"], rows),
            "year": chance.integers(2010, 2025, rows),
            "length": chance.integers(5, 500, rows),
            "is_reply": chance.integers(0, 2, rows),
            "score": chance.normal(size=rows).round(3),
            "thread": np.arange(rows) // 20,
            "sure": chance.random(rows).round(2),
        }
    )
    is_kind = chance.random(rows) < 0.4 + 0.1 * frame["is_reply"]
    frame["model"] = np.where(is_kind ^ (chance.random(rows) < 0.15), "kind", "rude")
    frame["text"] = "The text of " + frame["id"]
    roles = {"id": "id", "confidence": "sure", "cluster": "thread"}
    home.import_table(frame, "posts", text="text", label="model", **roles)
    items = home.sample("posts", "audit", size=1000, seats=1)
    home.assign("audit", "independent", ["simulated"])
    truth = pd.Series(np.where(is_kind, "kind", "rude"), frame["id"])
    given = items.assign(protocol="independent", annotator="simulated")
    home.import_judgements(given.assign(value=given["paper"].map(truth)), "audit", simulated=True)
    home.sample("posts", "other", size=5000, seats=1)
    home.assign("other", "verification", ["verifier"])


def command(title: str, *arguments: str) -> None:
    began = time.perf_counter()
    process = subprocess.Popen([*NLPGEN, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{title} failed.")
    seconds, busy = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    print(f"{title}: {seconds:.2f} s ({busy:.2f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB")


def in_the_browser() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nlpgen_site.settings")
    django.setup()
    from annotation.models import Batch, Study
    from nlpgen_site.models import Account

    pi = signed_in(Account.objects.get_or_create(username="pi", is_pi=True)[0])
    with served() as server, ThreadPoolExecutor() as pool:
        url = f"{server.url.rstrip('/')}{Study.objects.get(name='audit').get_absolute_url()}"
        judge = Judge(server.url.rstrip("/"), Batch.objects.get(protocol="verification"))

        def ask(turn: int) -> float:
            began = time.perf_counter()
            # Each asks something new, so that none is answered from a cache.
            asked = {"predictors": PREDICTORS, "by": ["", "is_reply", "site"][turn % 3]}
            asked["answer"] = ["kind", "rude"][turn // 3]
            pi.get(f"{url}conclusions/", params=asked).raise_for_status()
            return time.perf_counter() - began

        alone = [timed(judge.answer) for _ in range(200)]
        pages, beside = pool.submit(lambda: [ask(turn) for turn in range(6)]), []
        while not pages.done() and len(beside) < 2000:
            beside.append(timed(judge.answer))
            time.sleep(0.05)
        print(f"The page: {', '.join(f'{seconds:.2f}' for seconds in pages.result())} s")
        print(f"A judgement alone: {spread(alone)}; beside the page: {spread(beside)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=400_000)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.home or Path(scratch, "home")
        if not folder.exists():
            # Apart, since a command's peak memory counts what its parent held.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(build, nlpgen.open(folder), options.rows).result()
        os.environ["NLPGEN_HOME"] = str(folder)
        command("estimate", *ESTIMATE)
        shutil.rmtree(folder / "cache")
        command("estimate, after the run or its covariates have changed", *ESTIMATE)
        command(
            "grow_sample --dry-run", "grow_sample", "--study=audit", "--margin=0.01", "--dry-run"
        )
        in_the_browser()


if __name__ == "__main__":
    main()
