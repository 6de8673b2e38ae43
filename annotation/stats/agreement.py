"""Agreement between annotators, other than α itself."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from heapq import nsmallest
from itertools import combinations

from annotation.stats.alpha import NO_PAIRS, ONE_VALUE, Level, Unit, alpha
from annotation.stats.figure import Figure, undefined
from pipeline.kappa import beyond_chance, pooled_kappa

Pair = tuple[str, str]


def raw_agreement(units: Iterable[Unit]) -> Figure:
    """The share of an item's pairs of annotators who agree, averaged over items."""
    patterns = Counter(tuple(unit.values()) for unit in units if len(unit) > 1)
    if not patterns:
        return undefined(NO_PAIRS)
    agreeing = math.fsum(times * _agreeing_share(labels) for labels, times in patterns.items())
    return Figure(agreeing / patterns.total(), patterns.total())


def prevalence(units: Iterable[Unit]) -> dict[Hashable, float]:
    """Each label's share of all the labels, commonest first."""
    counts = Counter(label for unit in units for label in unit.values())
    total = counts.total()
    return {label: counts[label] / total for label in sorted(counts, key=lambda x: -counts[x])}


def fleiss_kappa(units: Iterable[Unit]) -> Figure:
    """With pooled marginals, on the items that have two or more labels."""
    pairable = [unit for unit in units if len(unit) > 1]
    observed = raw_agreement(pairable)
    if observed.value is None:
        return observed
    return _figure(pooled_kappa(observed.value, prevalence(pairable).values()), observed.n)


def cohen_kappas(units: Iterable[Unit]) -> dict[Pair, Figure]:
    """For each pair of annotators, on the items that both labelled."""
    tables: dict[Pair, Counter[tuple[Hashable, Hashable]]] = defaultdict(Counter)
    for unit in units:
        for first, second in combinations(sorted(unit), 2):
            tables[first, second][unit[first], unit[second]] += 1
    return {pair: _cohen_kappa(tables[pair]) for pair in sorted(tables)}


def best_known_kappas(units: Sequence[Unit], most: int) -> tuple[dict[Pair, Figure], int]:
    """Of the pairs who share the most items, and how many pairs share any."""
    shared = Counter(pair for unit in units for pair in combinations(sorted(unit), 2))
    kappas = {}
    for first, second in sorted(nsmallest(most, shared, key=lambda pair: (-shared[pair], pair))):
        both = (unit for unit in units if first in unit and second in unit)
        kappas[first, second] = _cohen_kappa(Counter((u[first], u[second]) for u in both))
    return kappas, len(shared)


def least_agreeing(units: Iterable[Unit]) -> list[str]:
    """Everyone, from the lowest share of an item's other labels that are the same as theirs."""
    shares = defaultdict(list)
    for unit in units:
        if len(unit) > 1:
            votes = Counter(unit.values())
            for name, label in unit.items():
                shares[name].append((votes[label] - 1) / (len(unit) - 1))
    return sorted(shares, key=lambda name: (math.fsum(shares[name]) / len(shares[name]), name))


def alphas_without(
    units: Sequence[Unit],
    level: Level = "nominal",
    interval: bool = False,
    names: Iterable[str] | None = None,
) -> dict[str, Figure]:
    """α with each of `names`, or each annotator, left out in turn."""
    return {
        name: alpha((_without(unit, name) for unit in units), level, interval)
        for name in (sorted({name for unit in units for name in unit}) if names is None else names)
    }


def _without(unit: Unit, name: str) -> Unit:
    return {who: label for who, label in unit.items() if who != name} if name in unit else unit


def _agreeing_share(labels: Sequence[Hashable]) -> float:
    agreeing = sum(count * (count - 1) for count in Counter(labels).values())
    return agreeing / (len(labels) * (len(labels) - 1))


def _cohen_kappa(table: Counter[tuple[Hashable, Hashable]]) -> Figure:
    n = table.total()
    firsts: Counter[Hashable] = Counter()
    seconds: Counter[Hashable] = Counter()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    observed = sum(table[label, label] for label in firsts) / n
    return _figure(beyond_chance(observed, sum(firsts[x] * seconds[x] for x in firsts) / n**2), n)


def _figure(kappa: float | None, n: int) -> Figure:
    return undefined(ONE_VALUE, n) if kappa is None else Figure(kappa, n)
