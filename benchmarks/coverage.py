"""How often the 95% intervals hold the truth, in a seeded simulation through the real sampler.

python -m benchmarks.coverage [--studies 1000]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from itertools import product

from annotation.stats.alpha import alpha
from annotation.stats.figure import Figure
from annotation.stats.study import StudyFigures
from annotation.stats.tables import VERIFICATION, ItemRow, JudgementRow, StratumRow, StudyTables
from annotation.studies.strata import draw_balanced
from pipeline.schemes.module import Kind, Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.signature import encode

ACCURACIES = (0.7, 0.8, 0.9, 0.95, 0.99)
SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
POPULATION, SIZE = 20_000, 200
MODULE = Module(name="claim", kind=Kind.YES_NO, title="Claim", question="Is it?", instructions="")
SCHEME = Scheme(name="coverage", title="Coverage", modules=(MODULE,))


def corpus_coverage(
    accuracy: float, share: float, studies: int, population: int = POPULATION
) -> dict[str, float]:
    """The model says yes to `share` of a corpus, and is right on `accuracy` of each answer."""
    yes = round(population * share)
    said = [number < yes for number in range(population)]
    is_right = [n < accuracy * size for size in (yes, population - yes) for n in range(size)]
    truths = {
        "corpus_accuracy": sum(is_right) / population,
        "corrected_share": sum(a == b for a, b in zip(said, is_right, strict=True)) / population,
    }
    marks = {answer: encode(SCHEME, {MODULE.name: answer}) for answer in MODULE.values}
    candidates = [(number, marks[answer]) for number, answer in enumerate(said)]
    covered: Counter[str] = Counter()
    for seed in range(studies):
        strata = draw_balanced(SCHEME, candidates, [MODULE.name], SIZE, seed).strata
        items = [
            ItemRow(MODULE.name, "paper", number, stratum.answer, {VERIFICATION: 1})
            for stratum in strata
            for number in stratum.sentence_ids
        ]
        tables = StudyTables(
            SCHEME,
            [MODULE.name],
            items,
            [JudgementRow(item.key, VERIFICATION, "a", is_right[item.index]) for item in items],
            [StratumRow(s.module, s.answer, s.population, s.wanted, s.drawn) for s in strata],
        )
        figures = StudyFigures(tables).modules[MODULE.name][VERIFICATION]
        for name, truth in truths.items():
            covered[name] += _holds(getattr(figures, name), truth)
    return {name: covered[name] / studies for name in truths}


def alpha_coverage(accuracy: float, share: float, studies: int) -> float:
    """Three people each give an item's true answer with the chance `accuracy`."""
    chance = random.Random(0)
    yes = share * accuracy + (1 - share) * (1 - accuracy)
    truth = 1 - accuracy * (1 - accuracy) / (yes * (1 - yes))

    def units() -> Iterator[dict[str, bool]]:
        for _ in range(SIZE):
            answer = chance.random() < share
            yield {name: answer == (chance.random() < accuracy) for name in "abc"}

    return sum(_holds(alpha(units(), interval=True), truth) for _ in range(studies)) / studies


def _holds(figure: Figure, truth: float) -> bool:
    return figure.interval is not None and figure.interval[0] <= truth <= figure.interval[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000, help="for each row")
    studies = parser.parse_args().studies
    print("Accuracy  Share  Corpus accuracy  Corrected share      α")
    for accuracy, share in product(ACCURACIES, SHARES):
        corpus, corrected = corpus_coverage(accuracy, share, studies).values()
        agreement = alpha_coverage(accuracy, share, studies // 2)
        print(f"{accuracy:8}  {share:5}  {corpus:15.1%}  {corrected:15.1%}  {agreement:5.1%}")


if __name__ == "__main__":
    main()
