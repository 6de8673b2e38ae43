import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from django.core.management import CommandError
from django.db.models import F
from sklearn import metrics

import nlpgen as api
from annotation.conclusions.estimating import estimate
from annotation.models import Assignment, Ruling, Study
from annotation.reports.corrected_shares import CorrectedShares
from annotation.stats.conclusions.population import column_of, encoded
from annotation.stats.conclusions.query import Query
from nlpgen_site.errors import Refusal
from pipeline.models import Run
from pipeline.runs.results import answers_of
from tests.factories import judge, make_corpus, make_run, make_study, simulate

FIGURES = ["model", "estimate", "low", "high"]


def by(rows, *keys):
    return pd.DataFrame(rows).set_index(list(keys)).sort_index()


@pytest.mark.parametrize("design", ["efficient", "balanced", "random"])
def test_a_study_and_a_frame_give_the_same_figures(audit, design):
    audit.load().draw(design).judge()
    frame = audit.table.assign(
        human=audit.table["truth"].where(audit.table["id"].isin(audit.drawn))
    )
    cuts = {stratum.answer: stratum.cuts for stratum in audit.study.strata.all()}
    bands = [np.searchsorted(cuts.get(r.model, []), r.sure, "right") for r in frame.itertuples()]
    frame["cell"] = frame["model"] + pd.Series(bands).astype(str)
    assert frame["cell"].nunique() == (8 if design == "efficient" else 2)
    named = {"model": "model", "human": "human", "stratum": None if design == "random" else "cell"}

    found = audit.estimate("--by", "site", "--answer", "kind", "--predictors", "year,site")

    shares = api.shares(frame, by="site", **named)
    fitted = api.regression(frame, answer="kind", predictors=["year", "site"], **named)
    for ours, theirs, keys in (
        ("shares", shares, ["group", "answer"]),
        ("coefficients", fitted, ["term"]),
    ):
        np.testing.assert_allclose(by(found[ours], *keys)[FIGURES], by(theirs, *keys)[FIGURES])


def test_with_every_row_judged_it_is_statsmodels_and_scikit_learn(audit, nlpgen):
    audit.load("--human", "truth", "--cluster", "thread")
    frame = audit.table.assign(y=(audit.table["truth"] == "kind").astype(float))
    options = ("--answer", "kind", "--predictors", "length,site", "--by", "year")
    clusters = {"cov_type": "cluster", "cov_kwds": {"groups": frame["thread"].factorize()[0]}}

    for family, model in (("logistic", smf.logit), ("linear", smf.ols)):
        found = audit.estimate(*options, "--family", family)
        fit = model("y ~ length + site", frame).fit(disp=0, use_t=True, **clusters)
        ours = by(found["coefficients"], "term").loc[["Intercept", "site[forum]", "length"]]
        np.testing.assert_allclose(ours["estimate"], fit.params, rtol=1e-7)
        np.testing.assert_allclose(
            ours["high"] - ours["low"], np.diff(fit.conf_int())[:, 0], rtol=0.1
        )
    assert found["trends"][0]["estimate"] == pytest.approx(
        smf.ols("y ~ year", frame).fit().params["year"]
    )
    assert by(found["shares"], "answer", "group").loc["kind"]["estimate"].tolist() == pytest.approx(
        frame.groupby("year")["y"].mean().tolist()
    )
    report = json.loads(nlpgen("report", "--study", "posts", "--format", "json"))
    scores = report["modules"]["label"]["independent"]["scores"]
    theirs = metrics.classification_report(frame["truth"], frame["model"], output_dict=True)
    assert scores["macro_f1"] == pytest.approx(theirs["macro avg"]["f1-score"])
    for answer in ("kind", "rude"):
        for ours, name in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
            assert scores["by_answer"][answer][ours] == pytest.approx(theirs[answer][name])
    always = [scores["commonest"]] * len(frame)
    assert scores["baseline_macro_f1"] == pytest.approx(
        metrics.f1_score(frame["truth"], always, average="macro")
    )


def test_it_says_when_the_model_alone_would_have_misled(audit):
    found = audit.load().draw(size=300).judge().estimate("--by", "site", "--answer", "KIND")

    [row] = found["differences"]
    truth = audit.table.groupby("site")["truth"].agg(lambda said: (said == "kind").mean())
    assert row["low"] < truth["forum"] - truth["blog"] < row["high"] < row["model"]
    assert found["sentence"].startswith("The audit cannot tell whether the share of “kind” where")
    assert found["sentence"].endswith("and would have misled.")


def test_small_groups_and_missing_covariates_are_said(audit):
    audit.table.loc[:2, "site"], audit.table.loc[3:12, "site"] = "wiki", None
    found = audit.load().draw().judge().estimate("--by", "site")

    small = by(found["shares"], "group").loc["wiki"]
    assert small["estimate"].isna().all()
    assert small["note"].str.contains("an estimate needs 5").all()
    assert "Rows with no site are left out where it is used: 10." in found["notes"]


def test_undecided_items_get_bounds_until_they_are_ruled_on(audit, nlpgen):
    audit.load().draw(size=60)
    nlpgen("assign", "--study", "posts", "--protocol", "independent", "--annotators", "ada")
    seats = list(Assignment.objects.select_related("item").order_by("item"))
    for number, seat in enumerate(seats[:-4]):
        judge(seat, seat.item.answer if number % 4 else None, comment="Unclear")

    found = audit.estimate()

    assert found["judged"] == 42
    assert "Provisional: 4 drawn items still to be judged." in found["notes"]
    assert any("on 14 items" in note and "could be from" in note for note in found["notes"])
    Ruling.objects.create(item=seats[0].item, answer="rude")
    assert audit.estimate()["judged"] == 43


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "nothing"], "no covariate “nothing”. It has: site, year"),
        (["--answer", "nice"], "not one of the answers: "),
        (["--module", "tone"], "no estimates for “tone”. It has: label"),
        (["--by", "site", "--groups", "blog,wiki"], "site has no value “wiki”"),
        (["--groups", "blog,forum"], "needs a covariate to group by"),
        (["--predictors", "thread"], "150 different values"),
        (["--people", "verification"], "Nobody has been assigned to the verification"),
        (["--systems", "site"], "the two answers that prefer"),
    ],
)
def test_refusals_name_their_cause(audit, options, message):
    audit.load().draw(size=30).judge()
    with pytest.raises(CommandError, match=message):
        audit.estimate(*options)


def test_a_scale_has_a_mean(audit):
    scale = np.random.default_rng(0).integers(1, 6, len(audit.table))
    audit.table = audit.table.assign(truth=scale, model=np.minimum(scale + 1, 5))
    audit.table.loc[0, "model"] = 1
    found = audit.load("--human", "truth").estimate("--by", "site", "--predictors", "length")

    assert by(found["means"], "group")["estimate"].tolist() == pytest.approx(
        audit.table.groupby("site")["truth"].mean().tolist()
    )
    fit = smf.ols("truth ~ length", audit.table).fit()
    assert [row["estimate"] for row in found["coefficients"]] == pytest.approx(fit.params.tolist())


def test_win_rates_from_one_column_or_two(audit):
    chance, size = np.random.default_rng(1), len(audit.table)
    pairs = np.array([chance.permutation(["ash", "elm", "oak"])[:2] for _ in range(size)])
    truth = chance.choice(["left", "right", "tie"], size)
    truth[(pairs[:, 0] == "oak") & (chance.random(size) < 0.7)] = "left"
    model = np.where(chance.random(size) < 0.3, "left", truth)
    table = audit.table = audit.table.assign(a=pairs[:, 0], b=pairs[:, 1], truth=truth, model=model)
    table["both"] = table["a"] + " vs " + table["b"]
    audit.load().draw(size=300).judge()

    one, two = (
        audit.estimate("--systems", systems, "--sides", "left,right")["win_rates"]
        for systems in ("both", "a,b")
    )

    assert one == two
    for column, key in (("truth", "estimate"), ("model", "model")):
        won = table[column].map({"left": 1, "tie": 0.5, "right": 0})
        rates = pd.concat([won, 1 - won]).groupby(np.r_[table["a"], table["b"]]).mean()
        for row in one:
            assert row[key] == pytest.approx(
                rates[row["group"]], abs=1e-9 if key == "model" else 0.06
            )
            assert row["high"] - row["low"] < row["people_high"] - row["people_low"]


def test_final_labels_are_the_tree_over_peoples_answers(db):
    run = make_run(make_corpus(papers=4, sentences=20))
    study = make_study(run, design="random", size=80, seats=1, independent="ada")
    simulate(study, agreement=0.8)
    said = {}
    for seat in Assignment.objects.select_related("item"):
        said.setdefault(seat.item.sentence_id, {})[seat.item.module] = seat.judgements.get().value
    gated = [r.sentence_id for r in run.results.all() if answers_of(run.scheme, r)["about_outcome"]]
    labels = Counter(run.scheme.label(said[pk] | {"about_outcome": True}) for pk in gated)

    found = estimate(study, Query()).conclusion

    assert {
        row["answer"]: round(row["estimate"] * len(gated)) for row in found.parts["shares"]
    } == {name: labels[name] for name in run.scheme.label_names}
    generalised = by(found.parts["label_groups"], "answer").loc["gen/*"]
    assert generalised["estimate"] == pytest.approx(1 - labels["non-gen"] / len(gated))
    rejected = sum(not said[pk]["about_outcome"] for pk in gated)
    assert any(f"On {rejected} sentences" in n and "an outcome" in n for n in found.notes)


def test_a_study_without_a_run_has_no_conclusions(nlpgen):
    make_corpus()
    nlpgen("draw_sample", "--corpus", "corpus", "--study", "alone", "--size", 5)
    with pytest.raises(Refusal, match="has no run"):
        estimate(Study.objects.get(), Query())


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (["2", "10", "NA", "", "2.0", "1e1"], [2, 10]),
        (["007", "010"], ["007", "010"]),
        (["EU", "NA", ""], ["EU", "NA"]),
        (["1", "inf"], ["1", "inf"]),
        (["9007199254740993", "9007199254740992"], ["9007199254740992", "9007199254740993"]),
    ],
)
def test_a_covariate_is_numeric_only_if_nothing_is_lost(texts, levels):
    assert column_of("x", *encoded(texts)).levels == levels


@pytest.mark.parametrize(("protocol", "every"), [("verification", 20), ("independent", 4)])
def test_items_left_out_are_said_wherever_the_figure_goes(audit, nlpgen, protocol, every):
    audit.table.loc[::3, "model"] = "neutral"
    audit.load().draw(size=100)
    nlpgen("assign", "--study", "posts", "--protocol", protocol, "--annotators", "ada")
    for number, seat in enumerate(Assignment.objects.select_related("item").order_by("item")):
        if protocol == "verification":
            judge(seat, bool(number % every))
        else:
            judge(seat, seat.item.answer if number % every else None, comment="Unclear")

    shown, said = estimate(audit.study, Query()), f"leaves out {100 // every} undecided items"

    assert said in shown.marks
    assert said in shown.tables[0].caption
    assert said in " ".join(CorrectedShares(audit.study).of("label", ()).cautions)


def test_an_analysis_says_that_part_of_the_run_could_not_be_drawn(db):
    pilot = make_study(name="pilot", modules=["is_vague"])
    study = make_study(pilot.run, modules=["is_vague"], leave_out=[pilot], independent="a b c")
    simulate(study)

    assert "were a pilot’s" in " ".join(CorrectedShares(study).of("is_vague", ()).cautions)


def test_items_on_unfinished_rows_are_left_out_and_said(db):
    study = make_study(modules=["is_vague"], seats=1, independent="ada")
    simulate(study)
    study.run.results.filter(sentence=study.items.first().sentence).update(is_complete=False)
    Run.objects.update(revision=F("revision") + 1)

    found = estimate(Study.objects.get(), Query()).conclusion

    assert found.judged == 9
    assert any("left out: 1. The report" in note for note in found.notes)


def test_dates_give_a_trend_for_each_year(audit):
    audit.table["day"] = audit.table["year"].astype(str) + "-01-01"
    audit.table.loc[0, ["day", "year"]] = "NA", np.nan
    audit.load("--human", "truth")

    dated, plain = (audit.estimate("--by", name) for name in ("day", "year"))

    assert dated["trends"][0]["estimate"] == pytest.approx(plain["trends"][0]["estimate"], rel=0.01)
    assert "day holds dates, so its unit is a year." in dated["notes"]


def test_a_heading_with_a_comma_is_a_predictor_in_quotes(audit):
    audit.table = audit.table.rename(columns={"length": "length, words"})
    audit.load("--human", "truth")

    with pytest.raises(CommandError, match=r'"length, words".* needs those double quotes'):
        audit.estimate("--predictors", "length, words")
    found = audit.estimate("--predictors", '"length, words"')
    assert found["coefficients"][1]["term"] == "length, words"


def test_with_every_row_judged_one_error_has_not_misled(audit):
    audit.table["truth"] = audit.table["model"]
    audit.table.loc[audit.table["model"].eq("kind").idxmax(), "truth"] = "rude"
    audit.load("--human", "truth")

    said = audit.estimate()["sentence"]

    assert "(people judged every row)" in said
    assert said.endswith("which is close.")
    assert "interval" not in estimate(audit.study, Query()).text()


def test_the_word_that_affirms_is_the_default_answer_however_rare(audit):
    audit.table["model"] = np.where(audit.table.index % 5, "not toxic", "toxic")
    audit.table["truth"] = audit.table["model"]
    audit.load("--human", "truth")

    assert audit.estimate()["query"]["answer"] == "toxic"


def test_an_intercept_at_year_zero_is_explained(audit):
    audit.load("--human", "truth")

    far, near = (audit.estimate("--predictors", name)["notes"] for name in ("year", "length"))

    assert any("intercept is the value where year is 0" in note for note in far)
    assert not any("intercept" in note for note in near)


def test_a_small_sample_is_rough_for_the_corpus_and_a_plan_counts_its_waiting_items(audit, nlpgen):
    audit.load().draw("efficient", size=24).judge()
    nlpgen("grow_sample", "--study", audit.study.name, "--add", "30")

    notes = estimate(audit.study, Query(predictors=("length",))).notes
    planned = nlpgen("grow_sample", "--study", audit.study.name, "--add", "5", "--dry-run")

    assert "It rests on under 30 judged items, so its interval is rough." in notes
    assert "points now, with 30 still to be judged; about 5 more items" in planned


def test_a_group_that_is_a_number_is_named_with_its_covariate(audit):
    audit.load("--human", "truth")

    assert " for year 20" in audit.estimate("--by", "year", "--categorical", "year")["sentence"]
