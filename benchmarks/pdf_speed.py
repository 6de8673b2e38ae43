"""How long the whole command takes to import a folder of PDFs, here and in another checkout.

    python -m benchmarks.pdf_speed OTHER_CHECKOUT [FOLDER] [--repeats N]

The two take turns, each in a home of its own, after one import that is not timed. The other
checkout's dependencies must be installed. CPU time includes that of the processes started.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory


def timed(checkout: Path, home: Path, *arguments: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    environment = os.environ | {"PYTHONPATH": str(checkout), "NLPGEN_HOME": str(home)}
    environment.pop("DATABASE_URL", None)
    command = [sys.executable, "manage.py", *arguments]
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument(
        "folder", type=Path, nargs="?", default="../shared/data/papers/pdf-journals"
    )
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    checkouts = {"other": options.other.resolve(), "this": Path(__file__).resolve().parents[1]}
    folder = str(options.folder.resolve())
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in checkouts}
    with TemporaryDirectory() as homes:
        for name, checkout in checkouts.items():
            timed(checkout, Path(homes, name), "migrate")
        for turn in range(options.repeats + 1):
            for name, checkout in checkouts.items():
                words = ("import_papers", folder, "--corpus", f"turn{turn}")
                times[name].append(timed(checkout, Path(homes, name), *words))
    medians = {name: list(map(median, zip(*t[1:], strict=True))) for name, t in times.items()}
    for name, (clock, cpu) in medians.items():
        print(f"{name:6} {clock:5.1f} s on the clock, {cpu:5.1f} s of CPU time")
    clock, cpu = (a / b for a, b in zip(medians["other"], medians["this"], strict=True))
    print(f"This is {clock:.1f} times as fast on the clock, and {cpu:.1f} times in CPU time.")


if __name__ == "__main__":
    main()
