"""How often corrected intervals hold the truth, and how many labels they need.

python -m benchmarks.conclusions [--data ../shared/data/labelled] [--samples 500] [--only NAME]

Each table is resampled through the product's sampler. Labels needed is the squared ratio of an
interval's mean width to that of people alone on a simple random sample of the same size.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from annotation.stats.estimates import other_runs, planning
from annotation.stats.estimates.correction import Estimate
from annotation.stats.estimates.drawing import draw_cells
from annotation.stats.estimates.labels import MISSING, Labels
from annotation.stats.estimates.regression import difference, regression
from annotation.stats.estimates.scores import scores
from annotation.stats.estimates.shares import means
from annotation.stats.estimates.wins import win_rates
from annotation.stats.figure import Figure
from benchmarks.labelled import SIMULATED, Table, real_tables, simulated
from nlpgen import columns

DESIGNS = ("efficient", "grown", "balanced", "random")


class Resampler:
    def __init__(self, table: Table) -> None:
        frame, self.table = table.frame, table
        self.whole = columns.labels(frame, "model", "truth", None)
        self.confidence = columns.numbers(frame, "confidence") if "confidence" in frame else None
        self.group = columns.column(frame, "group")
        self.predictors = [columns.column(frame, name) for name in table.predictors]
        self.cluster = columns.column(frame, table.cluster) if table.cluster else None
        self.systems = [columns.column(frame, table.systems)] if table.systems else []
        # A second run, which mends a third of the errors and makes a few of its own.
        chance, truth = np.random.default_rng(0).random(len(frame)), self.whole.people
        self.first = np.maximum(self.whole.model, 0)
        self.second = np.where(chance < 1 / 3, truth, self.first)
        self.second = np.where(chance > 0.98, (truth + 1) % len(self.whole.answers), self.second)

    def sample(self, design: str, seed: int) -> Labels:
        """A grown sample is an efficient third, and then two waves as `grow_sample` adds them."""
        whole, size, chance = self.whole, self.table.size, random.Random(seed)
        first, name = (size // 3, "efficient") if design == "grown" else (size, design)
        cells = draw_cells(whole.model, self.confidence, first, name, chance)
        for wave in (first, size - 2 * first) if design == "grown" else ():
            count = len(whole.answers)
            counts = np.array([np.bincount(whole.people[c.drawn], minlength=count) for c in cells])
            sizes = np.array([len(cell.rows) for cell in cells])
            more = planning.growth(sizes, counts.sum(axis=1), counts, wave)
            for cell, number in zip(cells, more.tolist(), strict=True):
                cell.drawn.extend(
                    chance.sample(np.setdiff1d(cell.rows, cell.drawn).tolist(), number)
                )
        people, parts = np.full(len(whole.model), MISSING), np.zeros(len(whole.model), int)
        for cell in cells:
            people[cell.drawn], parts[cell.rows] = whole.people[cell.drawn], cell.band
        return replace(whole, people=people, parts=None if design == "random" else parts)

    def estimates(self, labels: Labels) -> Iterator[tuple[str, str, Estimate]]:
        outcome = labels.indicator(self.table.answer)
        yield "share", "", means(labels, outcome)[0][1]
        for group, estimate in means(labels, outcome, self.group):
            yield "group share", str(group), estimate
        if self.table.is_scale:
            yield "mean", "", means(labels, labels.scale())[0][1]
        if self.table.systems:
            worth = 0.5 + (labels.indicator(1) - labels.indicator(2)) / 2
            yield from (("win rate", *rate) for rate in win_rates(labels, worth, self.systems))
        two = self.group.levels[:2]
        yield "difference", *difference(labels, outcome, self.group, two, self.cluster).terms[0]
        for kind in ("linear", "logistic"):
            fitted = regression(labels, outcome, self.predictors, kind == "logistic", self.cluster)
            yield from ((kind, *term) for term in fitted.terms[1:])

    def figures(self, labels: Labels) -> dict[tuple[str, str], Figure]:
        found = {(kind, name): e.corrected for kind, name, e in self.estimates(labels)}
        weights = labels.weights
        said = [cell.answer for cell in weights.cells]
        scored = scores(weights, said, labels.people[labels.judged], len(labels.answers))
        for kind in ("precision", "recall", "f1"):
            found |= {(kind, str(n)): figure for n, figure in enumerate(getattr(scored, kind))}
        judged, count = labels.judged, len(labels.answers)
        people, second = labels.people[judged], self.second[judged]
        other = other_runs.measures(weights, people, second, count)
        change = other_runs.change(weights, people, second, self.first[judged], count)
        return found | {
            ("macro f1", ""): scored.macro_f1,
            ("another run", "macro f1"): other.macro_f1,
            ("change", "accuracy"): change.accuracy,
            ("change", "macro f1"): change.macro_f1,
        }


def width(figures: list[Figure]) -> float:
    return float(np.mean([np.ptp(figure.interval) for figure in figures if figure.interval]))


def covered(figures: list[Figure], truth: float) -> float:
    ends = [figure.interval for figure in figures if figure.interval]
    return float(np.mean([low - 1e-9 <= truth <= high + 1e-9 for low, high in ends]))


def ppi_width(resampler: Resampler, samples: list[Labels]) -> float:
    from ppi_py import ppi_mean_ci

    outcome, widths = resampler.whole.indicator(resampler.table.answer), []
    said = np.where(resampler.whole.model == MISSING, 0, outcome[resampler.whole.model])
    for labels in samples:
        seen = labels.people != MISSING
        low, high = ppi_mean_ci(outcome[labels.people[seen]], said[seen], said[~seen], alpha=0.05)
        widths.append(high - low)
    return float(np.mean(widths))


def run(table: Table, count: int, coverage: dict[str, list[float]]) -> None:
    resampler = Resampler(table)
    truth = resampler.figures(resampler.whole)
    samples = {d: [resampler.sample(d, seed) for seed in range(count)] for d in DESIGNS}
    alone = defaultdict(list)
    for labels in samples["random"]:
        for kind, name, estimate in resampler.estimates(labels):
            alone[kind, name].append(estimate.people)
    print(f"\n{table.name}: {table.size} of {len(table.frame):,} rows")
    print(f"{'coverage, labels needed, no figure':<36}" + "".join(f"{d:<19}" for d in DESIGNS))
    found = {
        design: [resampler.figures(labels) for labels in samples[design]] for design in DESIGNS
    }
    for key in (key for key, figure in truth.items() if figure.value is not None):
        line = f"{' '.join(key):<36}"
        for design in DESIGNS:
            figures = [each[key] for each in found[design]]
            absent = np.mean([figure.value is None for figure in figures])
            coverage[key[0]].append(share := covered(figures, truth[key].value))
            needed = f"{(width(figures) / width(alone[key])) ** 2:.2f}" if key in alone else "    "
            line += f"{share:6.1%} {needed} {f'{absent:.0%}' if absent else '':<7}"
        print(line)
    if find_spec("ppi_py"):
        needed = (ppi_width(resampler, samples["random"]) / width(alone["share", ""])) ** 2
        print(f"ppi-python needs {needed:.2f} for the share")


def beyond_the_corpus(count: int) -> None:
    """Coefficients speak of more than one corpus, so each sample here is from a new one."""
    large = Resampler(simulated("clusters", rows=1_500_000))
    truth = {(kind, name): e.corrected.value for kind, name, e in large.estimates(large.whole)}
    found = defaultdict(list)
    for seed in range(1, count + 1):
        resampler = Resampler(simulated("clusters", seed, rows=1500))
        for kind, name, estimate in resampler.estimates(resampler.sample("efficient", seed)):
            found[kind, name].append(estimate.corrected)
    print("\nnew corpora of 50 clusters")
    for key in (key for key in found if "share" not in key[0]):
        print(f"{' '.join(key):<36}{covered(found[key], truth[key]):6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data/labelled"))
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--only", default="", help="Part of a table's name.")
    options = parser.parse_args()
    coverage: dict[str, list[float]] = defaultdict(list)
    real = real_tables(options.data) if options.data.exists() else ()
    for table in (*real, *map(simulated, SIMULATED)):
        if options.only in table.name:
            run(table, options.samples, coverage)
    if options.only in "clusters":
        beyond_the_corpus(options.samples)
    print("\ncoverage: mean, lowest")
    for kind, shares in coverage.items():
        print(f"{kind:<14}{np.mean(shares):7.1%}{min(shares):7.1%}")


if __name__ == "__main__":
    main()
