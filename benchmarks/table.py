"""A large table of texts: its import, and then every page on it.

    [NLPGEN_HOME=FOLDER] python -m benchmarks.table [--rows N]

The table has an ID, a text, a model's label and confidence, ten covariates, and a made-up person's
label in 500 rows. A folder that is named is kept, so its table is imported only once.
"""

import argparse
import csv
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase

import django

from benchmarks.scale import Visitor, print_slowest
from benchmarks.served import NLPGEN, served, signed_in

NAME, ANSWERS, COVARIATES, JUDGED = "table", ("polite", "neutral", "rude"), 10, 500
ROLES = "--id id --text post --label gpt --confidence sure --human simulated --cluster c0 --random"


def write_table(path: Path, rows: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 8))) for _ in range(2_000)]
    judged = set(chance.sample(range(rows), min(rows, JUDGED)))
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        covariates = [f"c{n}" for n in range(COVARIATES)]
        table.writerow(["id", "post", "gpt", "sure", "simulated", *covariates])
        for number in range(rows):
            text, label = " ".join(chance.choices(words, k=30)), chance.choice(ANSWERS)
            person = chance.choice([label, label, *ANSWERS]) if number in judged else ""
            values = [number // 20, *(chance.randrange(2**n) for n in range(1, COVARIATES))]
            name = f"{chance.getrandbits(64):x}"
            table.writerow([name, text, label, round(chance.random(), 2), person, *values])


def measure_import(path: Path, rows: int) -> None:
    start = time.perf_counter()
    command = [*NLPGEN, "import_table", str(path), "--name", NAME, *ROLES.split()]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status:
        raise SystemExit("The import failed.")
    print(
        f"{rows:,} rows in {seconds:.1f} s ({cpu:.1f} s of CPU): {rows / seconds:,.0f} a second, "
        f"{usage.ru_maxrss / 1024:.0f} MB"
    )


def measure_pages() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "nlpgen_site.settings"
    django.setup()
    from annotation.models import Study
    from nlpgen_site.models import Account
    from tests.whole.crawling import crawl

    study = Study.objects.get(name=NAME)
    pi = Account.objects.filter(is_pi=True).first() or Account.objects.create_user("pi", is_pi=True)
    forms = [f"/studies/new/?run={study.run_id}", f"/audit/?corpus={study.corpus_id}"]
    search = f"/runs/{study.run_id}/sentences/?covariate=c5&value=3"
    with served() as server:
        visitor = Visitor(signed_in(pi), server.url)
        for _ in crawl(visitor, "/", study.get_absolute_url(), search, *forms):
            pass
    print_slowest("pages", visitor.pages)
    print_slowest("downloads", visitor.downloads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("NLPGEN_HOME", f"{scratch}/home")
        if NAME not in subprocess.check_output([*NLPGEN, "corpus", "list"], text=True).split():
            write_table(path := Path(scratch, "table.csv"), rows)
            measure_import(path, rows)
        measure_pages()


if __name__ == "__main__":
    main()
