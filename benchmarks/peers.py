"""How long it takes to store a judgement and receive the next item, here and in other tools.

python -m benchmarks.peers [--items 2000] [--potato PROGRAM] [--label-studio PROGRAM]

Install `potato-annotation` and `label-studio` in environments of their own. Every tool gets the
same items and three annotators, who take turns. Each request opens a new connection.
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks import paper_size, peer_tools
from benchmarks.peer_tools import PEOPLE, Items, Turn
from benchmarks.served import Judge, served, spread

TURNS_EACH = 200
MOST_SECONDS = 120
MODULE = "about_outcome"


def make_study(size: int) -> Items:
    from annotation.studies.assigning import assign
    from annotation.studies.sampling import SamplePlan, draw_sample
    from nlpgen_site.models import Account

    run = paper_size.labelled_corpus(papers=max(1, size // 90), sentences=size)
    study = draw_sample("timed", run, SamplePlan(design="random", size=size, modules=[MODULE]))
    assign(study, "verification", [Account.objects.create_user(name) for name in PEOPLE])
    return [
        {
            "id": f"i{item.pk}",
            **item.inputs,
            "answer": str(item.answer),
            "reasoning": item.reasoning,
        }
        for item in study.items.iterator()
    ]


@contextmanager
def nlpgen() -> Iterator[list[Turn]]:
    from annotation.models import Batch

    with served() as server:
        yield [Judge(server.url, batch).answer for batch in Batch.objects.all()]


def median_of(name: str, tool) -> float:
    seconds = []
    with tool as turns:
        time.sleep(5)  # Lets whatever the tool does at its start die down.
        deadline = time.monotonic() + MOST_SECONDS
        for turn in turns * TURNS_EACH:
            began = time.perf_counter()
            turn()
            seconds.append(time.perf_counter() - began)
            if time.monotonic() > deadline:
                break
    print(f"{name}: {spread(seconds)}", flush=True)
    return statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--potato")
    parser.add_argument("--label-studio")
    options = parser.parse_args()
    with paper_size.empty_installation():
        items = make_study(options.items)
        print(f"{len(items):,} items")
        ours = median_of("NLPGen", nlpgen())
    peers = {
        "Potato": (peer_tools.potato, options.potato),
        "Label Studio": (peer_tools.label_studio, options.label_studio),
    }
    theirs = [
        median_of(name, tool(program, items)) for name, (tool, program) in peers.items() if program
    ]
    if theirs:
        print(f"NLPGen is {min(theirs) / ours:.1f} times as fast as the faster peer.")


if __name__ == "__main__":
    main()
