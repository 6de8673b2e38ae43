"""Estimator 1, which weights by the model's answer alone. It is biased for a later module of a
balanced sample, and is kept to check the exports that it made. `weights` has the present one."""

import math
from collections.abc import Mapping

from annotation.stats.figure import Figure, Z, holding, undefined
from annotation.stats.weights import NO_CORPUS
from pipeline.schemes.module import Category


def corpus_accuracy(
    by_answer: Mapping[Category, Figure], populations: Mapping[Category, int]
) -> Figure:
    """W·Acc+ + (1−W)·Acc−, and likewise for more than two answers."""
    return _weighted(by_answer, populations)


def corrected_share(
    by_answer: Mapping[Category, Figure], populations: Mapping[Category, int]
) -> Figure:
    """W·Acc+ + (1−W)(1−Acc−): the share of the corpus where people would say yes."""
    no = by_answer[False]
    missed = no if no.value is None else Figure(1 - no.value, no.n)
    return _weighted({True: by_answer[True], False: missed}, populations)


def _weighted(shares: Mapping[Category, Figure], populations: Mapping[Category, int]) -> Figure:
    total = sum(populations.values())
    if not total:
        return undefined(NO_CORPUS)
    value = centre = variance = 0.0
    for answer, share in shares.items():
        if not (weight := populations.get(answer, 0) / total):
            continue
        if share.value is None:
            return undefined(share.reason)
        # One success and one failure more: a plain Wald interval covers far too little near 1.
        padded = (share.hits + 1) / (share.n + 2)
        value += weight * share.value
        centre += weight * padded
        variance += weight**2 * padded * (1 - padded) / (share.n + 2)
    value, margin = min(value, 1.0), Z * math.sqrt(variance)
    n = sum(share.n for share in shares.values())
    return Figure(value, n, holding(value, centre - margin, centre + margin))
