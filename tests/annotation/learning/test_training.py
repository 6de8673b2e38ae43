import gzip
import json
import pickle

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from nlpgen_site.progress import silent
from pipeline.engines.trained.catalogue import import_model, run_settings
from pipeline.engines.trained.features import ALL_KINDS, CUE_WEIGHT
from pipeline.engines.trained.guesses import guesses_around
from pipeline.models import Run, TrainedModel
from pipeline.runs.results import votes_of
from pipeline.training.examples import examples_of
from pipeline.training.fitting import fit
from pipeline.training.sources import source_of_run
from tests.factories import make_corpus, make_run, make_study, simulate


def label(nlpgen, corpus, model="m", *more):
    options = ("--corpus", corpus, "--run", "new", "--engine", "trained", "--model", model)
    nlpgen("annotate", *options, *more)
    return Run.objects.get(name="new")


def labels(run):
    return list(run.results.order_by("sentence").values_list("label", flat=True))


def upload(client, content, name="copy"):
    return client.post(
        "/runs/models/upload/", {"name": name, "file": SimpleUploadedFile("m.json.gz", content)}
    )


@pytest.fixture
def model(nlpgen, zoned):
    nlpgen("train", "--run", zoned(), "--model", "m")
    return TrainedModel.objects.get()


@pytest.mark.parametrize("method", ["svm", "naive-bayes"])
def test_a_model_labels_another_corpus_and_says_why(nlpgen, zoned, method):
    nlpgen("train", "--run", zoned(), "--model", "m", "--method", method)
    other = zoned("other", papers=2)
    run = label(nlpgen, "other")
    assert labels(run) == labels(other)
    aim = run.results.filter(label="AIM").first().sentence_id
    assert "more than OWN. Strongest evidence" in votes_of(run, [aim])[aim]["zone"].reasoning


def test_a_stored_model_guesses_at_neighbours_as_it_did_in_training(nlpgen):
    run = make_run(make_corpus(papers=4, sentences=30), "gold", "zoning")
    nlpgen("train", "--run", run, "--model", "m")
    examples, zone = examples_of(source_of_run(run), silent), run.scheme.module("zone")
    rows = np.arange(120)
    fitted = fit(examples, rows, zone, "svm", ALL_KINDS)
    assert fitted.guesser
    expected = [zone.values[place] for place in fitted.predicted(examples, rows)]
    assert labels(label(nlpgen, "corpus")) == expected
    # Scattered sentences, as of a sample, are not each other's neighbours.
    assert not fit(examples, rows[::2], zone, "svm", ALL_KINDS).guesser


def test_guesses_stop_at_the_edge_of_a_paper():
    around = guesses_around(np.array([[1.0], [2], [3], [4]]), np.array([0, 0, 0, 1])) / CUE_WEIGHT
    expected = [[0, 2, 0, 3 * 0.49], [1, 3, 0, 0], [2, 0, 0.49, 0], [0, 0, 0, 0]]
    assert around == pytest.approx(np.array(expected))


def test_a_study_teaches_its_audited_answers_not_the_run_s(nlpgen, zoned):
    study = make_study(zoned(), independent="ann", design="papers", size=1, seats=1)
    with pytest.raises(CommandError, match="no answers to zone in the study"):
        nlpgen("train", "--study", study, "--model", "m")
    simulate(study, agreement=0)
    assert "10 examples" in nlpgen("train", "--study", study, "--model", "m")
    model = TrainedModel.objects.get()
    said = list(study.items.values_list("assignments__judgements__value", flat=True))
    assert model.examples["zone"] == [said.count(zone) for zone in model.scheme.label_names]
    assert "simulated" in model.source
    assert run_settings(import_model("copy", model.arrays, None))["learnt_from_study"] == study.name


def test_a_model_of_no_study_is_written_as_the_first_release_wrote_it(model):
    assert b'"study":' not in gzip.decompress(model.arrays)


def test_the_rules_answer_what_cannot_be_learnt(nlpgen):
    told = nlpgen("train", "--run", make_run(), "--model", "m")
    assert "The rule baseline will answer get_target_sent." in told


def test_a_scheme_of_fragments_cannot_be_learnt(nlpgen):
    with pytest.raises(CommandError, match="can only choose among answers"):
        nlpgen("train", "--run", make_run(scheme="five-dimensions"), "--model", "m")


def test_mistakes_in_naming_are_refused(nlpgen, model):
    with pytest.raises(CommandError, match="already a trained model"):
        nlpgen("train", "--run", "gold", "--model", "m")
    with pytest.raises(CommandError, match="no trained model “x”"):
        label(nlpgen, "gold", "x")
    with pytest.raises(CommandError, match="learnt the scheme zoning, not nlpgenx"):
        label(nlpgen, "gold", "m", "--scheme", "nlpgenx")
    label(nlpgen, "gold")
    with pytest.raises(CommandError, match="started with model “m”"):
        label(nlpgen, "gold", "x")


def test_the_pages_train_a_model_and_start_its_run(zoned, pi_client, finish_jobs):
    assert "nothing to learn from" in pi_client.get("/runs/models/train/").text
    gold = zoned()
    pi_client.post("/runs/models/train/", {"origin": "run:gold", "name": "m", "method": "svm"})
    finish_jobs()
    model = TrainedModel.objects.get()
    assert model.get_absolute_url() in pi_client.get("/runs/models/").text
    form = {"name": "new", "corpus": gold.corpus_id, "scheme": "zoning", "engine": "trained"}
    pi_client.post("/runs/new/", form | {"trained_model": "m"})
    run = Run.objects.get(name="new")
    assert run.settings["model_digest"] == model.digest
    assert run.get_absolute_url() in pi_client.get(model.get_absolute_url()).text
    assert "still needs this model" in pi_client.post(f"/runs/models/{model.pk}/delete/").text


def test_a_downloaded_model_is_the_same_once_uploaded(nlpgen, model, pi_client):
    content = pi_client.get(f"/runs/models/{model.pk}/download/").getvalue()
    pi_client.post(f"/runs/models/{model.pk}/delete/")
    upload(pi_client, content)
    assert TrainedModel.objects.get().digest == model.digest
    assert labels(label(nlpgen, "gold", "copy")) == labels(Run.objects.get(name="gold"))


def test_a_damaged_model_is_refused_with_the_cause(model, pi_client, monkeypatch):
    whole = bytes(model.arrays)

    def changed(**parts):
        file = json.loads(gzip.decompress(whole))
        file["modules"]["zone"] |= parts
        return gzip.compress(json.dumps(file).encode())

    for content, cause in [
        (pickle.dumps({"weights": []}), "no .json.gz file"),
        (gzip.compress(pickle.dumps({})), "Invalid JSON"),
        (whole[:-20], "cut short"),
        (changed(features=["one"]), "one weight a feature"),
        (changed(classes=[2, 7]), "not its scheme’s"),
        (
            changed(guesser={"features": [], "classes": [7], "weights": [[]], "bias": [0]}),
            "not its",
        ),
        (changed(bias=[0, float("nan")]), "modules.zone.bias.1"),
    ]:
        assert cause in upload(pi_client, content).text
    monkeypatch.setattr("pipeline.engines.trained.storage.LARGEST_MEGABYTES", 1)
    assert "over 1 MB" in upload(pi_client, gzip.compress(b" " * 2**21)).text
    assert TrainedModel.objects.count() == 1
