"""How often the 95% intervals hold the truth, in a seeded simulation through the real sampler.

python -m benchmarks.coverage [--studies 1000]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotation.stats.alpha import alpha
from annotation.stats.figure import Figure
from annotation.stats.tables import VERIFICATION
from benchmarks.simulated import SimulatedCorpus

ACCURACIES = (0.7, 0.8, 0.9, 0.95, 0.99)
SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
POPULATION, SIZE = 20_000, 200
FIGURES = ("corpus_accuracy", "corrected_share")


def corpus_coverage(
    accuracy: float, share: float, studies: int, population: int = POPULATION
) -> dict[str, float]:
    """The model says yes to `share` of a corpus, and is right on `accuracy` of each answer."""
    yes = round(population * share)
    said = [number < yes for number in range(population)]
    is_right = [n < accuracy * size for size in (yes, population - yes) for n in range(size)]
    return coverage(SimulatedCorpus([said], is_right), studies)


def coverage(corpus: SimulatedCorpus, studies: int, design: str = "balanced") -> dict[str, float]:
    """For the last module. An undefined figure counts as a miss."""
    covered: Counter[str] = Counter()
    for seed in range(studies):
        figures = corpus.study(design, SIZE, seed).modules[corpus.module.name][VERIFICATION]
        for name, truth in zip(FIGURES, (corpus.accuracy, corpus.share), strict=True):
            covered[name] += _holds(getattr(figures, name), truth)
    return {name: covered[name] / studies for name in FIGURES}


def awkward_corpora(population: int = 4000) -> Iterator[tuple[str, str, SimulatedCorpus]]:
    """Each with its title and its design. The errors depend on what the draw depended on."""
    chance = np.random.default_rng(0)

    def some(share: ArrayLike) -> NDArray:
        return chance.random(population) < share

    for rare, right in product((0.01, 0.05, 0.3), ((0, 1), (0.6, 0.95), (0.99, 0.8))):
        first = some(rare)
        title = f"First module {rare:.0%} yes; second right on {right[0]:.0%} and {right[1]:.0%}"
        yield title, "balanced", SimulatedCorpus([first, some(0.5)], some(np.where(first, *right)))
    first = some(0.05)
    answers = [first, some(0.5), some(np.where(first, 0.9, 0.02))]
    is_right = some(np.where(first, 0.9, np.where(answers[2], 0.5, 0.98)))
    yield "Three modules, the last like the first", "balanced", SimulatedCorpus(answers, is_right)
    first = some(0.5)
    answers = [first, some(np.where(first, 0.5, 0.01))]
    is_right = some(np.where(~first & answers[1], 0.1, 0.95))
    yield "A cell that is seldom drawn", "balanced", SimulatedCorpus(answers, is_right)
    yield "Simple random, 2% yes", "random", SimulatedCorpus([some(0.02)], some(0.9))
    for title, spread in (("alike", 200), ("unlike", 3)):
        papers = np.sort(chance.choice(200, population, p=chance.dirichlet([3] * 200)))
        is_right = some(chance.beta(0.85 * spread, 0.15 * spread, 200)[papers])
        corpus = SimulatedCorpus([some(chance.beta(2, 3, 200)[papers])], is_right, papers)
        yield f"Ten whole papers, {title} in accuracy", "papers", corpus


def corpora_with_bad_papers(papers: int = 400) -> Iterator[tuple[str, str, SimulatedCorpus]]:
    """The model is right on 30% of a bad paper, and on 97% of another. A draw may miss them all."""
    chance = np.random.default_rng(0)
    of_sentences = np.repeat(np.arange(papers), 20)
    said = chance.random(len(of_sentences)) < 0.4
    is_right = chance.random(len(said)) < np.where(of_sentences < papers / 10, 0.3, 0.97)
    for drawn in (5, 10, 20, 30, 50):
        corpus = SimulatedCorpus([said], is_right, of_sentences, drawn)
        yield f"{drawn} whole papers, where a tenth are bad", "papers", corpus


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
    for title, design, simulated in (*awkward_corpora(), *corpora_with_bad_papers()):
        corpus, corrected = coverage(simulated, studies, design).values()
        print(f"{title:55}  {corpus:6.1%}  {corrected:6.1%}")


if __name__ == "__main__":
    main()
