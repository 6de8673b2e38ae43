"""How fast papers and label tables go in, and how time and memory grow with ten times the input.

    python -m benchmarks.importing [FOLDER_OF_TEI_FILES]

Each figure is a whole `nlpgen` command, start-up included, on a migrated but empty database.
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from string import ascii_lowercase

from pipeline.schemes.loading import builtin

SENTENCES_A_PAPER = 60
WORDS_OF_REASONING = 45
Command = list[str]


def papers(samples: list[Path], scratch: Path, count: int) -> Command:
    folder = scratch / "papers"
    folder.mkdir()
    for number, sample in enumerate(islice(cycle(samples), count)):
        shutil.copy(sample, folder / f"{number}-{sample.name}")
    return ["import_papers", str(folder), "--corpus", "papers", "--strict"]


def labels(words_of_reasoning: int, scratch: Path, count: int) -> Command:
    modules, chance = builtin("nlpgenx").modules, random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 8))) for _ in range(2_000)]
    reasons = [" ".join(chance.choices(words, k=words_of_reasoning)) for _ in range(1_000)]
    explained = [f"{module.name}_reasoning" for module in modules] if words_of_reasoning else []
    with (scratch / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            ["paper", "index", "section", "text", *(m.name for m in modules), *explained]
        )
        for number in range(count):
            paper, index = divmod(number, SENTENCES_A_PAPER)
            text = f"We show that method {number} improves on its baselines across every test set."
            answers = [chance.choice(module.values or [text]) for module in modules]
            reasoning = chance.choices(reasons, k=len(explained))
            table.writerow([f"paper-{paper}", index, "results", text, *answers, *reasoning])
    return ["import_labels", str(scratch / "labels.csv"), "--corpus", "labels", "--run", "labels"]


def standalone_texts(scratch: Path, count: int) -> Command:
    with (scratch / "texts.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["paper", "text", "about_outcome"])
        table.writerows([f"text-{n}", f"Text {n} stands alone.", False] for n in range(count))
    return ["import_labels", str(scratch / "texts.csv"), "--corpus", "texts", "--run", "texts"]


def measure_again(count: int) -> None:
    """A first import, the same again, and one that finds half of its rows there."""
    for title, already in (("first", 0), ("repeated", count), ("resumed at half", count // 2)):
        before = partial(standalone_texts, count=already) if already else None
        measure(standalone_texts, count, f"standalone texts, {title}", before)


def measure(
    prepare: Callable[[Path, int], Command],
    count: int,
    unit: str,
    before: Callable[[Path], Command] | None = None,
) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "NLPGEN_HOME": f"{scratch}/home", "DATABASE_URL": ""}
        nlpgen = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
        first = before(Path(scratch)) if before else ["corpus", "list"]
        subprocess.run([*nlpgen, *first], env=environment, check=True, stdout=subprocess.DEVNULL)
        command = [*nlpgen, *prepare(Path(scratch), count)]
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status:
        raise SystemExit("The import failed.")
    print(
        f"{count:>9,} {unit}: {seconds:6.1f} s ({cpu:.1f} s of CPU), "
        f"{count / seconds:,.0f} a second, {usage.ru_maxrss / 1024:.0f} MB"
    )
    return seconds, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default="../shared/data/corpus/acl2017-tei")
    parser.add_argument("--papers", type=int, default=133)
    parser.add_argument("--rows", type=int, default=20_000)
    options = parser.parse_args()
    if not (samples := sorted(options.folder.glob("*.xml"))):
        parser.error(f"{options.folder} has no .xml files")
    for prepare, count, unit in (
        (partial(labels, 0), options.rows, "label rows"),
        (partial(labels, WORDS_OF_REASONING), options.rows, "label rows with reasoning"),
        (partial(papers, samples), options.papers, "TEI papers"),
    ):
        small, large = measure(prepare, count, unit), measure(prepare, 10 * count, unit)
        wall, cpu = (after / before for before, after in zip(small, large, strict=True))
        print(f"Ten times the {unit} took {wall:.1f} times as long ({cpu:.1f} times the CPU).")
    measure_again(10 * options.rows)


if __name__ == "__main__":
    main()
