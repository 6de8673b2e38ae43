import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr

from pipeline.analysis.attributes import associations
from pipeline.analysis.correlations import _spearman, correlations, holm
from pipeline.analysis.resampling import shares


def share(parts, wholes):
    return shares(np.array([parts], float).T, np.array([wholes], float).T)[0]


def test_an_interval_is_as_wide_as_its_papers_make_it_however_long_they_are():
    found = share([1000] * 50 + [0] * 50, [1000] * 100)
    # 0.5 ± 1.99 × √(0.25 / 100). Resampling the 100,000 sentences would give ± 0.003.
    assert (found.value, found.count, found.n) == (0.5, 50_000, 100_000)
    assert found.interval == approx((0.4, 0.6), abs=0.011)


def test_a_great_many_lone_sentences_get_the_binomial_interval():
    found = share([1] * 20_000 + [0] * 20_000, [1] * 40_000)
    assert found.interval == approx((0.4951, 0.5049), abs=0.0005)


def test_no_interval_comes_from_four_papers_or_from_a_label_never_seen():
    assert share([1, 2, 3, 0, 0, 0], [4, 4, 4, 4, 0, 0]).interval is None
    assert share([0] * 9, [4] * 9).interval is None
    assert share([0, 0], [0, 0]).value is None


def test_rho_and_p_are_scipys_with_ties():
    chance = np.random.default_rng(0)
    citations, columns = chance.integers(6, size=40), chance.integers(5, size=(40, 3)) / 4
    for found, column in zip(correlations(citations, columns), columns.T, strict=True):
        assert (found.rho.value, found.p) == approx(tuple(spearmanr(citations, column)))


def test_a_resamples_rho_is_that_of_the_papers_repeated():
    rows = np.array([[0, 0.5], [3, 0.1], [3, 0.7], [9, 0.5], [20, 0.9]])
    weights = np.array([[2, 0, 1, 3, 1], [1, 3, 0, 0, 2]])
    expected = [spearmanr(*np.repeat(rows, drawn, axis=0).T)[0] for drawn in weights]
    assert _spearman(weights.astype(float), rows)[:, 0] == approx(expected)


def test_holm_skips_undefined_tests_and_never_reorders():
    assert holm([0.04, None, 0.01, 0.03, 0.6]) == approx([0.09, None, 0.04, 0.09, 0.6])


@pytest.mark.parametrize(
    ("yes", "no", "ratio"), [((30, 40), (20, 60), 6), ((0, 5), (4, 9), 0), ((3, 3), (2, 9), None)]
)
def test_odds_ratios(yes, no, ratio):
    (found,) = associations(np.array([yes], float), np.array([no], float))
    assert found.odds_ratio.value == ratio
