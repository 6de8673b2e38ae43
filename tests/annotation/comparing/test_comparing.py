import json

import numpy as np
import pytest
from sklearn import metrics

from annotation.stats.estimates.labels import MISSING, Labels
from annotation.stats.estimates.other_runs import change
from pipeline.models import Run


@pytest.fixture
def two_models(audit):
    is_wrong = np.random.default_rng(5).random(len(audit.table)) < 0.08
    truth = audit.table["truth"]
    audit.table["second"] = truth.where(~is_wrong, truth.map({"kind": "rude", "rude": "kind"}))
    return audit


def compared(audit, *options):
    line = ("compare_runs", "--study", "posts", "--runs", "posts,posts-2", "--format", "json")
    return json.loads(audit.nlpgen(*line, *options))


def test_with_every_row_judged_the_scores_are_scikit_learns(two_models):
    found, table = (
        compared(two_models.load("--label", "second", "--human", "truth")),
        two_models.table,
    )

    for run, column in (("posts", "model"), ("posts-2", "second")):
        own = found["runs"][run]["label"]
        assert own["accuracy"] == pytest.approx(
            metrics.accuracy_score(table["truth"], table[column])
        )
        assert own["macro_f1"] == pytest.approx(
            metrics.f1_score(table["truth"], table[column], average="macro")
        )
        assert not own["tuned"]
    is_right = [table[column] == table["truth"] for column in ("model", "second")]
    assert own["change"]["fixed"] == (~is_right[0] & is_right[1]).sum()
    assert own["change"]["broken"] == (is_right[0] & ~is_right[1]).sum()


def test_a_balanced_sample_is_weighted_back(two_models):
    audit = two_models.load("--label", "second").draw("balanced", 120).judge()
    table = audit.table
    judged = table[table["id"].isin(audit.drawn)]
    weight = judged["model"].map(table["model"].value_counts() / judged["model"].value_counts())

    first, second = (compared(audit)["runs"][run]["label"] for run in ("posts", "posts-2"))

    assert second["macro_f1"] == pytest.approx(
        metrics.f1_score(judged["truth"], judged["second"], average="macro", sample_weight=weight)
    )
    assert second["change"]["macro_f1"] == pytest.approx(second["macro_f1"] - first["macro_f1"])
    low, high = second["change"]["intervals"]["accuracy"]
    gain = (judged["second"] == judged["truth"]).astype(int) - (judged["model"] == judged["truth"])
    cells, sizes = gain.groupby(judged["model"]), table["model"].value_counts()
    variance = ((sizes / 900) ** 2 * cells.var() / cells.size() * (1 - cells.size() / sizes)).sum()
    assert high - low == pytest.approx(2 * 1.96 * variance**0.5, rel=0.1)
    backwards = compared(audit, "--against", "posts-2")["runs"]["posts"]["label"]["change"]
    assert backwards["accuracy"] == pytest.approx(-second["change"]["accuracy"])


def test_a_study_without_a_run_weights_its_random_sample(two_models, nlpgen):
    audit = two_models.load("--label", "second")
    nlpgen(
        "draw_sample", "--corpus", "posts", "--scheme", "posts", "--study", "posts", "--seats", 1
    )
    judged = audit.table[audit.table["id"].isin(audit.judge().drawn)]

    found = compared(audit)["runs"]["posts-2"]["label"]

    assert found["accuracy"] == pytest.approx((judged["second"] == judged["truth"]).mean())
    assert found["macro_f1"] is not None


def test_a_conclusion_stands_under_each_runs_labels(two_models, pages_of):
    audit = two_models.load("--label", "second").draw().judge()
    audit.estimate("--answer", "kind", "--by", "site", "--save", "Sites")
    pages, runs = pages_of(audit.study), list(Run.objects.values_list("pk", flat=True))

    [table] = pages.get("figures/compare/", runs=runs).context["conclusions"]

    shares = (audit.table[["model", "second"]] == "kind").groupby(audit.table["site"]).mean()
    assert table.rows[0][2:] == [
        f"{100 * gap:.1f}".replace("-", "−") for gap in shares.loc["forum"] - shares.loc["blog"]
    ]
    assert "posts-2" in pages.csv("figures/compare/download.csv")
    assert b"conclusion-1-by-run" in pages.get("figures/compare/download.tex").content
    assert pages.get("figures/compare/download.pdf").content.startswith(b"%PDF")


def test_the_change_between_many_answers_is_paired():
    chance = np.random.default_rng(0)
    truth = chance.integers(0, 12, 5000)
    first = np.where(chance.random(5000) < 0.6, truth, 0)
    second = np.where(chance.random(5000) < 0.05, truth, first)
    labels = Labels(range(12), first, np.where(np.arange(5000) < 600, truth, MISSING))

    found = change(labels.weights, truth[:600], second[:600], first[:600], 12).accuracy

    low, high = found.interval
    assert low < (second == truth).mean() - (first == truth).mean() < high < low + 0.06
