import json

import numpy as np
import pytest
from django.core.management import CommandError

from pipeline.models import Sentence
from pipeline.training.scores import agreement, by_label
from tests.factories import make_corpus, make_run


def validate(nlpgen, run, *more):
    return json.loads(nlpgen("cross_validate", "--run", run, "--format", "json", *more))


def test_scores_of_a_confusion_matrix():
    confusion = np.array([[6, 2, 0], [1, 1, 0], [0, 0, 0]])
    # The pooled shares are 15/20 and 5/20, so chance agreement is 5/8. Cohen's κ would be 4/19.
    assert agreement(confusion) == pytest.approx({"kappa": 0.2, "accuracy": 0.7})
    scores = by_label(confusion, "abc")
    assert scores["b"] == pytest.approx({"n": 2, "precision": 1 / 3, "recall": 0.5, "f1": 0.4})
    assert scores["c"] == {"n": 0, "precision": None, "recall": None, "f1": None}


def test_a_plain_cue_is_learnt_and_beats_both_baselines(nlpgen, zoned):
    report = validate(nlpgen, zoned(), "--ablation")
    assert (report["kappa"], report["accuracy"], report["folds"]) == (1, 1, 4)
    assert (report["confusion"]["AIM"]["AIM"], report["confusion"]["OWN"]["OWN"]) == (8, 32)
    # Always OWN: the pooled shares are .9 and .1, so K = (.8 − .82) / .18.
    baselines = report["baselines"]
    assert baselines["most_frequent"] == pytest.approx({"kappa": -1 / 9, "accuracy": 0.8})
    assert baselines["random"] == pytest.approx({"kappa": 0, "accuracy": 0.68})
    assert report["ablation"]["words"]["alone"] == 1
    assert report["ablation"]["citations"]["alone"] < 0


def test_nothing_is_learnt_from_a_held_out_paper(nlpgen):
    """Each paper has its own word and its own zone, so any right answer would be a leak."""
    corpus = make_corpus(papers=3, sentences=8)
    zones = {"p0": "OWN", "p1": "AIM", "p2": "BASIS"}
    for paper, zone in zones.items():
        Sentence.objects.filter(paper__name=paper).update(text=f"The word is {zone}.")
    run = make_run(corpus, "r", "zoning", lambda _, s, __: {"zone": zones[s.paper.name]})
    assert validate(nlpgen, run)["accuracy"] == 0


def test_a_tree_of_modules_is_judged_by_its_final_labels(nlpgen):
    run = make_run()
    report = validate(nlpgen, run)
    given = {name: found["n"] for name, found in report["labels"].items()}
    assert given == {name: run.results.filter(label=name).count() for name in given}
    assert list(validate(nlpgen, run, "--module", "about_outcome")["labels"]) == ["Yes", "No"]
    with pytest.raises(CommandError, match="a classifier cannot learn"):
        validate(nlpgen, run, "--module", "get_target_sent")


def test_one_paper_or_one_fold_is_refused(nlpgen, zoned):
    run = zoned(papers=1)
    with pytest.raises(CommandError, match="two or more must have labels"):
        validate(nlpgen, run)
    with pytest.raises(CommandError, match="two or more folds"):
        validate(nlpgen, run, "--folds", 1)


def test_the_page_and_the_terminal_give_the_same_figures(nlpgen, zoned, pi_client, finish_jobs):
    assert "−0.111" in nlpgen("cross_validate", "--run", zoned())
    form = {"origin": "run:gold", "method": "svm", "folds": 10}
    job = pi_client.post("/runs/models/cross-validate/", form).url
    finish_jobs()
    assert "−0.111" in pi_client.get(job).text
    assert "1.000" in pi_client.get("/runs/models/").text


@pytest.mark.any_database
def test_teufel_s_corpus(nlpgen, shared):
    folder = shared / "data/gold/teufel-az"
    nlpgen("import_labels", folder, "--corpus", "az", "--run", "az", "--scheme", "zoning")
    report = validate(nlpgen, "az")
    assert (report["papers"], report["sentences"]) == (80, 12_818)
    assert report["kappa"] >= 0.45
    assert report["baselines"]["most_frequent"]["kappa"] == pytest.approx(-0.12, abs=0.005)
