"""The time and memory of exporting and checking the audited set, at the paper's size or a part.

[NLPGEN_HOME=FOLDER] python -m benchmarks.exporting [--scale 0.1] [--reasoning]
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import paper_size
from benchmarks.served import NLPGEN


def measure(*arguments: str) -> None:
    began = time.perf_counter()
    process = subprocess.Popen([*NLPGEN, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed.")
    print(f"{arguments[0]}: {time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--reasoning", action="store_true")
    options = parser.parse_args()
    with paper_size.installation(options.scale), tempfile.TemporaryDirectory() as folder:
        path, more = Path(folder) / "set.zip", ["--reasoning"] * options.reasoning
        measure("export_study", "--study", paper_size.STUDY, "--output", str(path), *more)
        print(f"The zip is {path.stat().st_size / 1e6:.0f} MB.")
        measure("verify_export", str(path))


if __name__ == "__main__":
    main()
