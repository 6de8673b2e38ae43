"""How long large changes keep an annotator waiting on SQLite, which has one write lock.

    python -m benchmarks.waiting [--judgements N] [--seats N] [--people N]

Each change is a whole `nlpgen` command. Meanwhile this process writes a row fifty times a second,
with the product's own settings, and keeps the longest time that a write took. Beside it is the
command's processor time during that wait, which other load on the machine inflates far less.
"""

import argparse
import csv
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.importing import WORDS_OF_REASONING, labels

MODULE = "about_outcome"
SECONDS_BETWEEN_WRITES = 0.02
PREAMBLE = """
from annotation.models import Participant
from annotation.participants import erasing, excluding, repeating, replacing
from annotation.studies import closing
from nlpgen_site.accounts.people import account_named
person = Participant.objects.get(study__name="{study}", account__username="{who}")
"""


def judgements(
    path: Path,
    sample: Path,
    seats: int,
    people: int,
    value: bool | None = None,
    blind: bool = False,
) -> str:
    chance = random.Random(0)
    protocol, prefix = ("independent", "blind") if blind else ("verification", "made-up")
    with sample.open(newline="") as items, path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["protocol", "module", "paper", "index", "annotator", "value", "simulated"])
        for number, item in enumerate(csv.DictReader(items)):
            for seat in range(seats):
                who = f"{prefix}-{(number * seats + seat) % people}"
                said = chance.random() < 0.9 if value is None else value
                table.writerow([protocol, MODULE, item["paper"], item["index"], who, said, True])
    return str(path)


def measure(home: Path, title: str, *arguments: str) -> None:
    process, start = start_command(home, *arguments), time.perf_counter()
    longest = (0.0, 0.0)
    with closing(sqlite3.connect(home / "nlpgen.sqlite3", 600, isolation_level=None)) as database:
        database.execute("PRAGMA synchronous=FULL")
        while process.poll() is None:
            asked, used = time.perf_counter(), processor_seconds(process.pid)
            database.execute("BEGIN IMMEDIATE")
            database.execute("INSERT INTO probe VALUES (1)")
            database.execute("COMMIT")
            waited = time.perf_counter() - asked
            longest = max(longest, (waited, processor_seconds(process.pid) - used))
            time.sleep(SECONDS_BETWEEN_WRITES)
    if process.returncode:
        raise SystemExit(f"{title} failed.")
    seconds = time.perf_counter() - start
    wait = f"longest wait {longest[0]:5.2f} s ({longest[1]:.2f} s of processor)"
    print(f"{title:<52} {seconds:6.1f} s, {wait}", flush=True)


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def as_pi(call: str, study: str, who: str) -> list[str]:
    """The arguments for something that has a page and no command."""
    return ["shell", "--no-imports", "-c", PREAMBLE.format(study=study, who=who) + call]


def start_command(home: Path, *arguments: str) -> subprocess.Popen[bytes]:
    environment = {**os.environ, "NLPGEN_HOME": str(home), "DATABASE_URL": ""}
    command = [sys.executable, str(Path(__file__).parents[1] / "manage.py"), *arguments]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def measure_all(scratch: Path, count: int, seats: int, people: int) -> None:
    home, sample, items = scratch / "home", scratch / "sample.csv", count // seats
    start_command(home, "corpus", "list").wait()
    with closing(sqlite3.connect(home / "nlpgen.sqlite3")) as database:
        database.execute("CREATE TABLE probe (x)")
    importing = labels(WORDS_OF_REASONING, scratch, items)
    measure(home, f"Importing {items:,} label rows", *importing)

    drawing = ["draw_sample", "--run=labels", "--design=random", f"--modules={MODULE}"]
    drawing += [f"--size={items}", f"--seats={seats}", f"--output={sample}"]
    measure(home, f"Drawing {items:,} items", *drawing, "--study=drawn")
    table = ["import_judgements", judgements(scratch / "j.csv", sample, seats, people)]
    measure(home, f"{count:,} judgements, as a new study", *table, "--study=new", "--run=labels")
    measure(home, "The same, into a drawn study", *table, "--study=drawn")
    measure(home, "The same again", *table, "--study=drawn")
    judgements(scratch / "j.csv", sample, seats, people, value=False)
    measure(home, "Overwriting nine in ten", *table, "--study=drawn", "--on-conflict=overwrite")

    start_command(home, *drawing, "--study=assigned").wait()
    names = ",".join(f"assigned-{number}" for number in range(seats))
    assigning = ["assign", "--study=assigned", "--protocol=verification", f"--annotators={names}"]
    measure(home, f"Assigning {count:,} seats", *assigning)
    writing = ["export_workbooks", "--study=assigned", "--annotators=assigned-0"]
    measure(home, f"A workbook of {items:,} items", *writing, f"--output={scratch}")

    replacing = "replacing.replace(person, [account_named('new')], None, redo_all={})"
    handing_on = as_pi(replacing.format(False), "assigned", "assigned-1")
    measure(home, f"Replacing someone with {items:,} seats", *handing_on)
    deleting = as_pi("closing.delete_study(person.study, None)", "assigned", "assigned-0")
    measure(home, f"Deleting a study of {count:,} seats", *deleting)

    start_command(home, *drawing, "--study=judged").wait()
    judgements(scratch / "j.csv", sample, seats, seats, blind=True)
    start_command(home, *table, "--study=judged").wait()
    excluding = "excluding.exclude(person, 'Made up', None); "
    for title, call in (
        ("Excluding and restoring", excluding + "excluding.restore(person, 'Made up', None)"),
        ("Redoing", excluding + replacing.format(True)),
    ):
        measure(home, f"{title} {items:,} judgements", *as_pi(call, "judged", "blind-0"))
    for title, call in (
        ("A second round of", "repeating.start_repeat(person, [], None)"),
        ("Erasing someone with", "erasing.erase_from_study(person, None)"),
    ):
        measure(home, f"{title} {items:,} judgements", *as_pi(call, "judged", "blind-1"))

    start_command(home, *importing[:2], "--corpus=spare", "--run=spare").wait()
    deleting = ["corpus", "delete", "--corpus=spare"]
    measure(home, f"Deleting a corpus and run of {items:,}", *deleting)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judgements", type=int, default=120_000)
    parser.add_argument("--seats", type=int, default=3)
    parser.add_argument("--people", type=int, default=6)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure_all(Path(scratch), options.judgements, options.seats, options.people)


if __name__ == "__main__":
    main()
