import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.metrics import precision_recall_fscore_support

import nlpgen
from benchmarks.conclusions import Resampler, covered
from benchmarks.labelled import simulated

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def frame():
    table = simulated("errors that depend on the group", rows=1500).frame
    return table.assign(kind=np.array([*"abc"])[table.index % 3], group=table.group.astype(int))


def judged(frame, size=200, **options):
    drawn = nlpgen.draw(frame, model="model", size=size, confidence="confidence", **options)
    return drawn.assign(human=drawn.truth.where(drawn.sampled))


@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_with_every_row_judged_a_regression_is_that_of_statsmodels(frame, family):
    fit = smf.ols if family == "linear" else smf.logit
    columns = {"y": frame.truth.astype(int), "said": frame.model.astype(int)}
    true, said = (fit(f"{y} ~ kind + x", frame.assign(**columns)) for y in columns)
    true = true.fit(cov_type="HC0", disp=0)
    found = nlpgen.regression(frame, "model", "truth", True, ["kind", "x"], family)
    assert found.term.tolist() == ["Intercept", "kind[b]", "kind[c]", "x"]
    assert found.estimate.tolist() == approx(true.params.tolist())
    assert found.model.tolist() == approx(said.fit(disp=0).params.tolist())
    assert found[["low", "high"]].to_numpy() == approx(true.conf_int().to_numpy())


def test_clustered_intervals_are_those_of_statsmodels():
    frame = simulated("clusters", rows=1500).frame
    true = smf.ols("y ~ x", frame.assign(y=frame.truth.astype(int))).fit(
        cov_type="cluster", cov_kwds={"groups": frame.thread}, use_t=True
    )
    found = nlpgen.regression(frame, "model", "truth", True, ["x"], "linear", cluster="thread")
    assert found[["low", "high"]].to_numpy() == approx(true.conf_int().to_numpy(), abs=1e-4)


def test_with_every_row_judged_the_scores_are_those_of_scikit_learn():
    said, true = np.random.default_rng(0).choice([*"abc"], (2, 300), p=[0.6, 0.3, 0.1])
    found = nlpgen.scores(pd.DataFrame({"m": said, "h": true}), "m", "h")
    expected = precision_recall_fscore_support(true, said)[:3]
    assert approx(np.array(expected)) == found[["precision", "recall", "f1"]].to_numpy().T
    assert found.f1_low.tolist() == approx(found.f1_high.tolist())


def test_a_share_is_the_weighted_mean_and_groups_keep_their_type(frame):
    rows = judged(frame)
    strata = rows.groupby("stratum").sampled
    weight = (strata.transform("size") / strata.transform("sum"))[rows.sampled]
    found = nlpgen.shares(rows, "model", "human", "stratum").set_index("answer")
    assert found.estimate[True] == approx(np.average(rows.truth[rows.sampled], weights=weight))
    assert found.model[True] == approx(rows.model.mean())
    grouped = nlpgen.shares(rows, "model", "human", "stratum", by="group")
    assert (grouped.group.tolist(), grouped.group.dtype) == ([0, 0, 1, 1], rows.group.dtype)


def test_a_draw_keeps_the_rows_and_repeats_with_its_seed(frame):
    shuffled = frame.sample(frac=1, random_state=0)
    drawn = judged(shuffled)
    assert drawn[frame.columns].equals(shuffled)
    assert (drawn.sampled.sum(), drawn.stratum.nunique()) == (200, 8)
    assert drawn.sampled.equals(judged(shuffled).sampled)
    assert not drawn.sampled.equals(judged(shuffled, seed=1).sampled)


def test_a_group_with_too_few_judged_items_gets_no_number(frame):
    rows = judged(frame).assign(tiny=lambda f: f.index < 8)
    with pytest.warns(UserWarning, match="in this group; an estimate needs 5"):
        found = nlpgen.shares(rows, "model", "human", "stratum", by="tiny")
    assert found.estimate.isna().tolist() == [False, False, True, True]


def test_a_fit_that_does_not_exist_names_its_predictor(frame):
    rows = frame.assign(telling=frame.truth & (frame.index < 100))
    found = nlpgen.regression(rows, "model", "truth", True, ["x", "telling"])
    assert found.estimate.isna().all()
    assert "telling" in found.note[0]


def test_an_answer_that_no_judged_item_has_gets_no_score():
    said = ["rare"] * 10 + ["a", "b"] * 200
    frame = pd.DataFrame({"m": said, "h": [None] * 310 + said[310:]})
    assert nlpgen.scores(frame, "m", "h").set_index("answer").f1.isna().to_dict() == {
        "a": False,
        "b": False,
        "rare": True,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"human": "nobody"}, "no columns called “nobody”"),
        ({"human": "kind"}, "share no label"),
        ({"predictors": ["x", "twice"]}, "twice follows from the other predictors"),
        ({"answer": "maybe"}, "“maybe” is not one of the answers"),
    ],
)
def test_bad_arguments_are_named(frame, options, message):
    usual = {"model": "model", "human": "truth", "answer": True, "predictors": ["x"]}
    with pytest.raises(nlpgen.Refusal, match=message):
        nlpgen.regression(frame.assign(twice=2 * frame.x), **usual | options)


@pytest.mark.parametrize("name", ["a rare answer", "errors that depend on the group"])
def test_intervals_hold_the_truth_after_growing(name):
    resampler = Resampler(simulated(name, rows=2000))
    truth = [estimate.corrected.value for *_, estimate in resampler.estimates(resampler.whole)]
    samples = [resampler.estimates(resampler.sample("grown", seed)) for seed in range(80)]
    for value, found in zip(truth, zip(*samples, strict=True), strict=True):
        assert covered([estimate.corrected for *_, estimate in found], value) >= 0.88


def test_a_researchers_own_pipeline_is_named_and_the_functions_still_work(tmp_path):
    (tmp_path / "pipeline.py").write_text("raise SystemExit('ran')")
    script = (
        "import nlpgen, sys, pandas; frame = pandas.DataFrame({'a': [1, 0] * 20});"
        "print(nlpgen.shares(frame, 'a', 'a').estimate[0], 'django' in sys.modules)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout == "0.5 False\n"
    assert "pipeline.py hides NLPGen’s own package" in ran.stderr


def test_one_label_in_every_judged_row_is_no_certainty():
    frame = pd.DataFrame({"model": "safe", "site": ["blog", "forum"] * 500})
    frame["human"] = frame["model"].where(frame.index < 80)
    named = {"model": "model", "human": "human"}

    shares = nlpgen.shares(frame, by="site", **named)
    fitted = nlpgen.regression(frame, answer="safe", predictors=["site"], family="linear", **named)

    assert (shares["low"] < 0.96).all()
    assert (fitted["high"] - fitted["low"] > 0.05).all()


@pytest.fixture
def halves():
    chance = np.random.default_rng(0)
    frame = pd.DataFrame({"model": chance.random(600) < 0.5, "site": ["a", "b", "c"] * 200})
    return frame.assign(human=frame["model"].where(frame.index < 150))


def test_a_group_that_is_one_cluster_is_no_surer_for_it(halves):
    named = {"model": "model", "human": "human", "answer": True, "predictors": ["site"]}

    plain, clustered = (nlpgen.regression(halves, cluster=c, **named) for c in (None, "site"))

    for end in ("model_high", "people_high", "high"):
        assert (clustered[end] > plain[end]).all()


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_a_predictor_beyond_arithmetic_is_refused(halves, unit):
    halves["x"] = unit * halves.index
    with pytest.raises(nlpgen.Refusal, match="values of x are too small or too large"):
        nlpgen.regression(halves, model="model", human="human", answer=True, predictors=["x"])


@pytest.mark.parametrize(
    ("words", "codes"),
    [
        (("polite", "impolite"), (1, 0)),
        (("Toxic", "not toxic"), ("yes", "no")),
        ((1, 0), ("valid", "invalid")),
    ],
)
def test_codes_beside_a_word_and_its_opposite_are_matched(halves, words, codes):
    spelt = halves.assign(
        model=halves.model.map({True: words[0], False: words[1]}),
        human=halves.human.map({True: codes[0], False: codes[1]}),
    )
    with pytest.warns(UserWarning, match="In “human”, read"):
        found = nlpgen.shares(spelt, model="model", human="human").set_index("answer")
    assert found.estimate[words[0]] == approx(halves.model.mean())


def test_two_pairs_of_words_are_not_matched(halves):
    halves["model"] = halves.model.map({True: "polite", False: "impolite"})
    halves["human"] = halves.human.map({True: "nontoxic", False: "toxic"})
    with pytest.raises(nlpgen.Refusal, match="share no label"):
        nlpgen.shares(halves, model="model", human="human")


def test_labels_that_only_one_column_has_are_named():
    frame = pd.DataFrame({"m": ["1", "2", "Tie"] * 9, "h": [1, 2, 0] * 9})
    with pytest.warns(UserWarning, match="Only “m” has 'Tie', and only “h” has 0"):
        nlpgen.shares(frame, model="m", human="h")


def test_an_answer_that_only_people_give_has_the_type_of_the_models():
    frame = pd.DataFrame({"m": True, "h": [1, 0, None] * 9})
    assert nlpgen.shares(frame, model="m", human="h").answer.dtype == bool


@pytest.mark.parametrize("seed", range(12))
def test_a_predictor_that_decides_every_judged_answer_gets_no_diverged_number(seed):
    chance = np.random.default_rng(seed)
    truth = chance.random(600) < 0.4
    frame = pd.DataFrame({"model": truth ^ (chance.random(600) < 0.15), "telling": truth})
    frame["human"] = frame.telling.where(frame.index < 200)
    found = nlpgen.regression(frame, "model", "human", True, ["telling"]).iloc[1]
    assert found.high - found.low < 20 or "telling is too rare or all but decides" in found.note


def test_a_category_that_nobody_judged_costs_only_its_own_figure(halves):
    halves.loc[500:, "site"] = "d"
    found = nlpgen.regression(halves, "model", "human", True, ["site"])
    seen = halves[:150].assign(y=halves.model.astype(int))
    assert found.people[:3].tolist() == approx(smf.logit("y ~ site", seen).fit().params.tolist())
    assert found.estimate.isna().tolist() == [False, False, False, True]


def test_dates_count_in_years(halves):
    halves["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(halves.index, "D")
    halves["years"] = halves.index / 365.2425
    dated, plain = (
        nlpgen.regression(halves, "model", "human", True, [x]) for x in ("day", "years")
    )
    assert dated.estimate[1] == approx(plain.estimate[1])
