"""The time and memory of `nlpgen agreement` on simulated measurements with many values.

python -m benchmarks.agreement [--items 20000 --values 4800]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_ratings(path: Path, items: int, values: int) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        file.write("item,annotator,value\n")
        for item in range(items):
            truth = chance.randrange(values)
            for name in "abc":
                value = min(max(round(chance.gauss(truth, values / 10)), 0), values - 1)
                file.write(f"{item},{name},{value / 100}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=20_000)
    parser.add_argument("--values", type=int, default=4800)
    options = parser.parse_args()
    print("Level         α    Clock      CPU   Memory")
    with tempfile.TemporaryDirectory() as folder:
        write_ratings(path := Path(folder, "ratings.csv"), options.items, options.values)
        for level in ("nominal", "ordinal", "interval", "ratio"):
            words = ["manage.py", "agreement", str(path), "--level", level, "--format", "json"]
            start, home = time.perf_counter(), os.environ | {"NLPGEN_HOME": folder}
            with (output := Path(folder, "report.json")).open("w") as file:
                child = subprocess.Popen([sys.executable, *words], stdout=file, env=home)
                used = os.wait4(child.pid, 0)[2]
            print(
                f"{level:8}  {json.loads(output.read_text())['alpha']:.3f}  "
                f"{time.perf_counter() - start:5.1f} s  {used.ru_utime + used.ru_stime:5.1f} s  "
                f"{used.ru_maxrss / 1024:4.0f} MB"
            )


if __name__ == "__main__":
    main()
