"""How well `annotate` uses a model server, against a stand-in on loopback.

python -m benchmarks.labelling [slots] [rate] [share] [memory]

Each starts from an empty home, and uses DATABASE_URL if it is set.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.model_server import MODEL, Call, ModelServer, plausible

NLPGEN = [sys.executable, "-m", "nlpgen_site"]
SENTENCES_A_PAPER = 60
REASONING = "The claim is weighed against each criterion in turn, and one of them decides. " * 6


@dataclass
class Cost:
    cpu_seconds: float
    megabytes: float


def wordy(call: Call) -> str:
    return REASONING + plausible(call)


def contested(call: Call) -> str:
    """In a tenth of the yes/no cells, the first reply disagrees with the other two."""
    reply = plausible(call)
    if call.repeat or call.chance("contested") >= 0.1:
        return reply
    return (
        reply.replace(": Yes", ": No") if reply.endswith("Yes") else reply.replace(": No", ": Yes")
    )


def annotate(server: ModelServer, sentences: int, *options: str) -> Cost:
    name = uuid.uuid4().hex
    with tempfile.TemporaryDirectory() as home:
        table, variables = Path(home) / "sentences.csv", os.environ | {"NLPGEN_HOME": home}
        with table.open("w", newline="") as file:
            csv.writer(file).writerow(["paper", "index", "section", "text"])
            csv.writer(file).writerows(
                [
                    *divmod(n, SENTENCES_A_PAPER),
                    "results",
                    f"We show that method {n} beats the rest.",
                ]
                for n in range(sentences)
            )
        quietly = {"env": variables, "stdout": subprocess.DEVNULL}
        subprocess.run([*NLPGEN, "import_papers", table, "--corpus", name], check=True, **quietly)
        line = ["--corpus", name, "--run", name, "--engine", "llm", "--fresh", *options]
        command = [*NLPGEN, "annotate", *line, "--url", server.url, "--model", MODEL]
        _, status, usage = os.wait4(subprocess.Popen(command, **quietly).pid, 0)
    if status:
        raise SystemExit("annotate failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def seconds_serving(server: ModelServer) -> float:
    return server.spans[-1][1] - min(arrived for arrived, _ in server.spans)


def slots() -> None:
    with ModelServer(wordy, delay=0.5, keep_calls=False) as server:
        annotate(server, 1000, "--concurrency", "128")
    busy = sum(ended - arrived for arrived, ended in server.spans)
    share = busy / (128 * seconds_serving(server))
    print(f"128 slots at 0.5 s a reply: {share:.1%} busy, from the first call to the last")


def rate() -> None:
    with ModelServer(wordy, keep_calls=False) as server:
        cost = annotate(server, 4000)
    calls = len(server.spans)
    print(
        f"Instant replies: {calls / seconds_serving(server):,.0f} stored calls a second, "
        f"{calls / cost.cpu_seconds:,.0f} for each second of the worker’s CPU ({calls:,} calls)"
    )


def share() -> None:
    counts = []
    for options in ((), ("--all-passes",)):
        with ModelServer(contested, keep_calls=False) as server:
            annotate(server, 1000, *options)
        counts.append(len(server.spans))
    print(f"A tenth of cells contested: {counts[0] / counts[1]:.1%} of the calls of --all-passes")


def memory() -> None:
    for sentences in (2_000, 50_000):
        with ModelServer(lambda call: f"{REASONING}\nAnswer: No", keep_calls=False) as server:
            cost = annotate(server, sentences, "--passes", "1")
        print(f"{sentences:,} sentences: at most {cost.megabytes:.0f} MB")


def main() -> None:
    known: dict[str, Callable[[], None]] = {f.__name__: f for f in (slots, rate, share, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(known))
    for name in parser.parse_args().names or known:
        if name not in known:
            parser.error(f"there is no benchmark {name}")
        known[name]()


if __name__ == "__main__":
    main()
