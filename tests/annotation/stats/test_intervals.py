import random

import krippendorff
import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest

from annotation.stats.alpha import alpha, weighted_alphas
from annotation.stats.alt_test import alt_test, benjamini_yekutieli_cut
from annotation.stats.anchoring import mcnemar
from annotation.stats.figure import share
from benchmarks.coverage import alpha_coverage, corpus_coverage


@pytest.mark.parametrize(("hits", "n"), [(0, 10), (1, 1), (81, 263), (198, 200), (200, 200)])
def test_a_share_has_wilsons_interval(hits, n):
    found = share([True] * hits + [False] * (n - hits) + [None], "")
    assert found.interval == approx(binomtest(hits, n).proportion_ci(method="wilson"))


@pytest.mark.parametrize(("first", "second"), [(0, 1), (5, 5), (47, 2), (900, 1000)])
def test_mcnemars_test_is_the_exact_binomial(first, second):
    assert mcnemar(first, second) == approx(binomtest(first, first + second).pvalue)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_the_bootstraps_alpha_is_the_packages(level):
    chance, values = np.random.default_rng(0), np.array([0.0, 1, 2.5, 7])
    counts = np.array([chance.multinomial(chance.integers(2, 6), [0.25] * 4) for _ in range(12)])
    weights = chance.integers(0, 4, (3, 12))
    expected = [
        krippendorff.alpha(
            value_counts=np.repeat(counts, row, axis=0),
            value_domain=values,
            level_of_measurement=level,
        )
        for row in weights
    ]
    assert weighted_alphas(counts, weights, values, level) == approx(expected)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_alpha_on_many_values_is_the_packages(level, offset, monkeypatch):
    chance = np.random.default_rng(0)
    ratings = offset + chance.integers(0, 120, 150) + chance.integers(0, 9, (3, 150)) / 2
    ratings[2, :40] = np.nan
    units = [{w: x for w, x in zip("abc", item, strict=True) if x >= 0} for item in ratings.T]
    monkeypatch.setattr("annotation.stats.alpha.MOST_CELLS", 20_000)
    found = alpha(units, level, interval=True)
    assert found.value == approx(krippendorff.alpha(ratings, level_of_measurement=level), abs=1e-9)
    assert found.interval[0] < found.value <= found.interval[1]


def test_perfect_agreement_is_less_certain_on_fewer_items():
    def interval(items):
        return alpha([dict.fromkeys("abc", n % 2) for n in range(items)], interval=True).interval

    assert interval(10) == approx((0.65, 1), abs=0.1)
    assert interval(200) == approx((0.98, 1), abs=0.005)


@pytest.mark.parametrize(("accuracy", "yes"), [(0.7, 0.5), (0.99, 0.05)])
def test_corpus_intervals_cover_the_truth(accuracy, yes):
    assert min(corpus_coverage(accuracy, yes, studies=200, population=5000).values()) >= 0.93


def test_alphas_interval_covers_the_truth_when_disagreement_is_rare():
    assert alpha_coverage(0.995, 0.5, studies=150) >= 0.93


def test_benjamini_yekutieli_steps_up():
    # With three tests the thresholds are 0.05 · i / (3 · 11/6): 0.0091, 0.0182 and 0.0273.
    assert benjamini_yekutieli_cut([0.01, 0.018, 0.03]) == 0.018
    assert benjamini_yekutieli_cut([0.01, 0.019, 0.03]) == -1


def test_a_model_passes_when_it_is_as_good_as_the_people():
    chance = random.Random(0)
    units = [{name: chance.random() < 0.85 for name in "abc"} for _ in range(200)]
    assert alt_test((unit, True) for unit in units).winning_rate == 1
    assert alt_test((unit, chance.random() < 0.5) for unit in units).winning_rate == 0
    assert alt_test((unit, True) for unit in units[:29]).passes is None
