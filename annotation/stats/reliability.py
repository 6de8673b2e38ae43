"""R(L): how likely it is that every answer behind a final label would be accepted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotation.stats.figure import SEED, TAILS, Figure, Interval, holding, undefined
from annotation.stats.modules import ModuleFigures
from annotation.stats.weights import corpus_share
from pipeline.schemes.module import Category, Module
from pipeline.schemes.scheme import Path, Scheme
from pipeline.schemes.signature import decode

DRAWS = 10_000


@dataclass(frozen=True, slots=True)
class Factor:
    module: Module
    answer: Category | None
    """None for an extraction."""
    accuracy: Figure
    cells: tuple[tuple[float, int, int], ...] = ()
    """Where it is weighted over several cells: each one's share of them, hits and items."""
    first_answer: Category | None = None
    """The first module's, where the path fixes it and the factor is measured there alone."""

    @property
    def key(self) -> tuple[object, ...]:
        where = () if self.first_answer is None else (self.first_answer,)
        return self.module.name, self.answer, *where


@dataclass(frozen=True, slots=True)
class PathFigures:
    path: Path
    count: int
    factors: Sequence[Factor]

    @property
    def product(self) -> float | None:
        known = [f.accuracy.value for f in self.factors if f.accuracy.value is not None]
        return math.prod(known) if len(known) == len(self.factors) else None


@dataclass(frozen=True, slots=True)
class LabelFigures:
    name: str
    count: int
    reliability: Figure
    """Its n is that of its least well measured factor."""
    paths: Sequence[PathFigures]


def label_figures(
    scheme: Scheme,
    signature_counts: Mapping[str, int],
    verified: Mapping[str, ModuleFigures],
    with_intervals: bool = True,
) -> list[LabelFigures]:
    counts = [0] * len(scheme.tree.paths)
    for signature, count in signature_counts.items():
        if path := scheme.path(decode(scheme, signature)):
            counts[scheme.tree.paths.index(path)] += count
    paths = [
        PathFigures(path, count, _factors(scheme, path, verified))
        for path, count in zip(scheme.tree.paths, counts, strict=True)
    ]
    labels = []
    for name in scheme.label_names:
        own = [figures for figures in paths if figures.path.label == name]
        reliability = _reliability([path for path in own if path.count], with_intervals)
        labels.append(LabelFigures(name, sum(path.count for path in own), reliability, own))
    return labels


def _factors(scheme: Scheme, path: Path, verified: Mapping[str, ModuleFigures]) -> list[Factor]:
    consulted: list[tuple[Module, Category | None]] = [
        *((scheme.module(name), answer) for name, answer in path.when.items()),
        *((module, None) for module in scheme.extractions(path)),
    ]
    factors, first = [], {**scheme.tree.when, **path.when}.get(scheme.modules[0].name)
    for module, answer in consulted:
        if figures := verified.get(module.name):
            factors.append(_factor(figures, answer, first))
        else:
            factors.append(Factor(module, answer, undefined("It is not part of this study.")))
    return factors


def _factor(figures: ModuleFigures, answer: Category | None, first: Category | None) -> Factor:
    plain = figures.accuracy if answer is None else figures.by_answer[answer]
    cells = figures.cells.where(answer) if figures.cells and answer is not None else figures.cells
    if not cells or len(cells.sizes) < 2 or plain.value is None:
        return Factor(figures.module, answer, plain)
    decided = [panel for panel in figures.decided if answer in (None, panel.item.answer)]
    first = first if cells.first else None
    if first is not None:
        cells, decided = cells.within(first), [p for p in decided if p.item.first_answer == first]
    weights = cells.weights([panel.item for panel in decided])
    accepted = [bool(panel.accepted) for panel in decided]
    sure = (weights.size - weights.unknown) / weights.total
    parts = [*zip(sure, weights.sums(accepted), weights.judged, strict=True)]
    if unknown := weights.unknown.sum():
        parts.append((unknown / weights.total, 0, 0))
    found = tuple((float(part), int(hits), int(n)) for part, hits, n in parts)
    return Factor(figures.module, answer, corpus_share(weights, accepted), found, first)


def _reliability(paths: Sequence[PathFigures], with_interval: bool) -> Figure:
    if not paths:
        return undefined("The run never gave this label.")
    factors = {factor.key: factor for path in paths for factor in path.factors}
    for factor in factors.values():
        if factor.accuracy.value is None:
            reason = factor.accuracy.reason
            return undefined(f"It needs {factor.module.name} under verification. {reason}")
    total = sum(path.count for path in paths)
    value = sum(path.count * (path.product or 0) for path in paths) / total
    n = min((factor.accuracy.n for factor in factors.values()), default=0)
    return Figure(value, n, _interval(value, paths, factors) if with_interval else None)


def _interval(
    value: float, paths: Sequence[PathFigures], factors: Mapping[tuple, Factor]
) -> Interval:
    # One draw serves every path that shares the factor.
    draws = {
        key: _draws(str(key), f.cells or ((1, f.accuracy.hits, f.accuracy.n),))
        for key, f in factors.items()
    }
    weighted = sum(p.count * np.prod([draws[f.key] for f in p.factors], axis=0) for p in paths)
    low, high = np.quantile(weighted / sum(path.count for path in paths), TAILS)
    return holding(value, low, high)


@lru_cache(maxsize=64)
def _draws(factor: str, cells: tuple[tuple[float, int, int], ...]) -> NDArray:
    chance, prior = np.random.default_rng([SEED, *factor.encode()]), 1 / len(cells)
    drawn = [part * chance.beta(hits + prior, n - hits + prior, DRAWS) for part, hits, n in cells]
    return np.sum(drawn, axis=0)
