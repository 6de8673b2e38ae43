"""Figures for the corpus, from studies that the sampler drew."""

import json

import pytest
from pytest import approx

from annotation.reports.loading import tables_of
from annotation.stats.study import StudyFigures
from annotation.studies.simulation import simulate_judgements
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme
from tests.factories import make_corpus, make_run, make_study

QUESTION = {"kind": "yes_no", "title": "Q", "question": "Is it?", "instructions": ""}
SCHEME = Scheme(
    name="two",
    title="Two",
    modules=(Module(name="first", **QUESTION), Module(name="second", **QUESTION)),
)


def is_rare(sentence):
    return sentence.index % 20 == 0


def answers(scheme, sentence, chance):
    return {"first": is_rare(sentence), "second": chance.random() < 0.5}


def judged_study(run, **plan):
    """The second module is wrong on just the 5% of texts where the first says yes."""
    study = make_study(run, verification="a", seats=1, **plan)
    simulate_judgements(study, lambda _, i: i.module == "first" or not is_rare(i.sentence), 0)
    return study


@pytest.fixture
def run(db):
    return make_run(make_corpus(papers=10, sentences=80), scheme=SCHEME, answer=answers)


def test_a_later_module_is_weighted_by_the_cohorts_draw(run, nlpgen, pi_client):
    study = judged_study(run, size=80)
    report = json.loads(nlpgen("report", "--study", "study", "--format", "json"))
    found = report["modules"]["second"]["verification"]
    assert (found["accuracy"], found["corpus_accuracy"]) == approx((0.5, 0.95), abs=0.06)
    assert found["corpus_accuracy"] == approx(0.95)
    results = run.results.select_related("sentence")
    truth = sum((r.signature[1] == "0") != is_rare(r.sentence) for r in results) / 800
    assert found["corrected_share"] == approx(truth)
    scores = json.loads(nlpgen("score_run", "--study", "study", "--run", "run", "--format=json"))
    assert scores["modules"]["second"]["corpus_accuracy"] == approx(0.95)
    assert ".95" in pi_client.get(f"/studies/{study.pk}/figures/").text


def test_an_export_recomputes_it(run, nlpgen, tmp_path):
    judged_study(run, size=80)
    nlpgen("export_study", "--study", "study", "--output", tmp_path / "set.zip")
    said = nlpgen("verify_export", tmp_path / "set.zip")
    assert said.startswith("Verified")
    assert "corrected" not in said


def test_a_pilots_sentences_still_count_in_the_corpus(run, pi_client):
    pilot = make_study(run, name="pilot", size=40)
    study = judged_study(run, size=80, leave_out=[pilot])
    assert StudyFigures(tables_of(study)).modules["first"]["verification"].model_share == 0.05
    assert "could not be drawn" in pi_client.get(f"/studies/{study.pk}/figures/").text
