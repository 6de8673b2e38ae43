import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from annotation.stats.cautions import corpus_cautions
from annotation.stats.reliability import _factor
from annotation.stats.weights import Cell, Weights, corpus_share
from benchmarks.coverage import awkward_corpora, coverage
from benchmarks.simulated import SimulatedCorpus
from pipeline.schemes.scheme import Label, Tree
from tests.annotation.stats.cases import Case

CORPORA = {title: (corpus, design) for title, design, corpus in awkward_corpora(2000)}


def test_the_estimate_is_the_weighted_mean():
    corpus, design = CORPORA["Three modules, the last like the first"]
    figures = corpus.study(design, 200, 0).modules["q2"]["verification"]
    rows = pd.DataFrame(corpus.answers, columns=[*"abc"]).assign(right=corpus.is_right)
    drawn = rows.loc[[panel.item.index for panel in figures.panels]]
    weight = rows.groupby(["a", "c"]).b.transform("size") / drawn.groupby(["a", "c"]).b.transform(
        "size"
    )
    expected = np.average(drawn.right, weights=weight[drawn.index])
    assert figures.corpus_accuracy.value == approx(expected)


def test_a_factor_of_reliability_takes_the_same_weights():
    first, second = np.arange(2000) < 100, np.arange(2000) % 2 == 0
    figures = SimulatedCorpus([first, second], ~first).study("balanced", 200, 0)
    verified = figures.modules["q1"]["verification"]
    assert _factor(verified, True, None).accuracy.value == approx(0.95)


def test_a_path_that_fixes_the_first_answer_is_measured_there():
    first, second = np.arange(2000) < 100, np.arange(2000) % 2 == 0
    corpus = SimulatedCorpus([first, second], ~first)
    tree = Tree(when={"q0": True}, paths=[{"label": "L", "when": {"q1": True}}])
    corpus.scheme = corpus.scheme.model_copy(update={"tree": tree, "labels": (Label(name="L"),)})
    assert corpus.study("balanced", 200, 0).labels[0].reliability.value == 0


def test_an_answer_with_nothing_decided_stays_as_the_model_gave_it():
    case = Case().add(False, "y", times=50).add(True, ".", times=50)
    share = case.under("verification", signature_counts={"0": 20, "1": 980}).corrected_share
    assert share.value == approx(0.02)
    assert share.interval[0] == 0


@pytest.mark.parametrize("hits", [0, 4, 17, 36, 40])
def test_one_cell_of_a_large_corpus_has_wilsons_interval(hits):
    weights = Weights({Cell(True): 10**12}, [Cell(True)] * 40)
    found = corpus_share(weights, np.arange(40) < hits)
    assert found.interval == approx(proportion_confint(hits, 40, method="wilson"), abs=1e-7)


@pytest.mark.parametrize(("hits", "mean"), [(1, 0.0513), (2, 0.3554), (3, 0.8177)])
def test_a_share_of_few_items_reaches_the_poisson_bound(hits, mean):
    """The means are those whose chance of so many events or more is 5%."""
    weights = Weights({Cell(True): 10**12}, [Cell(True)] * 10_000)
    rare = np.arange(10_000) < hits
    assert corpus_share(weights, rare).interval[0] == approx(mean / 10_000, rel=0.002)
    assert 1 - corpus_share(weights, ~rare).interval[1] == approx(mean / 10_000, rel=0.002)


def test_a_census_has_no_uncertainty():
    weights = Weights({Cell(True): 3, Cell(False): 1}, [Cell(True)] * 3 + [Cell(False)])
    found = corpus_share(weights, [True, True, False, True])
    assert (found.value, *found.interval) == approx((0.75, 0.75, 0.75))


def test_a_thin_cell_borrows_its_estimate_and_allows_any_answer():
    full, thin = Cell(True, "a"), Cell(True, "b")
    found = corpus_share(Weights({full: 800, thin: 200}, [full] * 400), [True] * 400)
    assert found.value == 1
    assert found.interval[0] == approx(0.79, abs=0.01)


def test_a_thin_cell_is_named():
    case = Case().add(True, "y", times=40).add(False, "y")
    cautions = corpus_cautions(case.figures(signature_counts={"0": 900, "1": 100}))
    assert "the model said “No”. That is 100 of 1,000 sentences" in cautions[0].text


def test_undecided_items_give_bounds():
    case = Case().add(True, "yyy", times=30).add(True, "yn?", times=10)
    (caution,) = corpus_cautions(case.figures(signature_counts={"0": 900}))
    assert "accuracy could be from 0.750 to 1.000" in caution.text


@pytest.mark.parametrize(
    "title",
    ["First module 5% yes; second right on 60% and 95%", "Ten whole papers, unlike in accuracy"],
)
def test_intervals_cover_the_truth_on_awkward_designs(title):
    corpus, design = CORPORA[title]
    assert min(coverage(corpus, 150, design).values()) >= 0.9
