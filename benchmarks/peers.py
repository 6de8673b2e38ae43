"""How long it takes to store a judgement and receive the next item, here and in other tools.

python -m benchmarks.peers [--items 2000] [--potato PROGRAM] [--label-studio PROGRAM]

Install `potato-annotation` and `label-studio` in environments of their own. Every tool gets the
same items and three annotators, who take turns. Each request opens a new connection.
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from benchmarks import paper_size, peer_tools
from benchmarks.peer_tools import PEOPLE, Items, Turn
from benchmarks.served import Judge, served, spread

ROUNDS = 10
TURNS_A_ROUND = 20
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


def seconds_of(tools: dict[str, list[Turn]]) -> dict[str, list[float]]:
    """In rounds, since a shared machine's speed drifts from minute to minute."""
    seconds: dict[str, list[float]] = {name: [] for name in tools}
    time.sleep(5)  # Lets whatever the tools do at their start die down.
    for _ in range(ROUNDS):
        for name, turns in tools.items():
            for turn in turns * TURNS_A_ROUND:
                began = time.perf_counter()
                turn()
                seconds[name].append(time.perf_counter() - began)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--potato")
    parser.add_argument("--label-studio")
    options = parser.parse_args()
    peers = {
        "Potato": (peer_tools.potato, options.potato),
        "Label Studio": (peer_tools.label_studio, options.label_studio),
    }
    with paper_size.empty_installation(), ExitStack() as running:
        items = make_study(options.items)
        print(f"{len(items):,} items", flush=True)
        tools = {"NLPGen": running.enter_context(nlpgen())}
        for name, (tool, program) in peers.items():
            if program:
                tools[name] = running.enter_context(tool(program, items))
        seconds = seconds_of(tools)
    for name, taken in seconds.items():
        print(f"{name}: {spread(taken)}")
    ours, *theirs = map(statistics.median, seconds.values())
    if theirs:
        print(f"NLPGen is {min(theirs) / ours:.1f} times as fast as the faster peer.")


if __name__ == "__main__":
    main()
