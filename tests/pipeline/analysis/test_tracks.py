import numpy as np
import pytest
from django.core.management import CommandError

from nlpgen_site.progress import silent
from pipeline.analysis.tracks import embedding
from pipeline.analysis.tracks.centroids import left_out_tracks, nearest_tracks
from pipeline.models import Corpus, Paper, TrackInference

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
needs_the_extra = pytest.mark.skipif(
    not embedding.is_installed(), reason="the optional extra `tracks` is not installed"
)


def tracks():
    return {p.name: p.track + "?" * p.track_is_inferred for p in Paper.objects.all()}


@pytest.fixture
def on_a_line(run, monkeypatch):
    """Each title is its own vector. The centroid of MT is 3, and that of QA is 9."""
    for name, place in {
        "p1": 0,
        "p2": 6,
        "p3": 8,
        "p7": 10,
        "p4": 5.9,
        "p5": 6.1,
        "p6": 20,
    }.items():
        Paper.objects.filter(name=name).update(title=place)
    monkeypatch.setattr(
        embedding, "embed", lambda model, papers, _: np.array([[float(t)] for t, _ in papers])
    )


def test_leaving_one_out_is_working_each_centroid_out_again():
    chance = np.random.default_rng(0)
    vectors, given = chance.normal(size=(25, 3)), [*chance.choice(list("abc"), 24).tolist(), "lone"]
    slowly = [
        nearest_tracks(np.delete(vectors, n, 0), given[:n] + given[n + 1 :], vectors[[n]])[0]
        for n in range(25)
    ]
    assert left_out_tracks(vectors, given) == slowly


def test_tracks_are_inferred_marked_measured_and_removed(on_a_line, nlpgen):
    before = tracks()
    # Left out, p2 lies 6 from its track and 3 from the other.
    assert "75% (3 of 4 papers" in nlpgen("infer_tracks", "--corpus", "corpus", "--dry-run")
    assert tracks() == before
    for _ in range(2):
        assert "Inferred the tracks of 3 papers" in nlpgen("infer_tracks", "--corpus", "corpus")
        assert tracks() == before | {"p4": "MT?", "p5": "QA?", "p6": "QA?"}
    nlpgen("infer_tracks", "--corpus", "corpus", "--remove")
    assert tracks() == before
    assert not TrackInference.objects.exists()


def test_the_accuracy_stands_beside_the_tracks(run, on_a_line, pi_client, finish_jobs):
    metadata, analysis = f"/corpora/{run.corpus_id}/metadata/", f"/runs/{run.pk}/analysis/tracks/"
    assert "2 papers without a track" in pi_client.get(analysis).text
    job = pi_client.post(f"{metadata}tracks/", {"model": "a/model"}).url
    finish_jobs()
    for page in (job, metadata, analysis):
        assert "accuracy with a/model: 75%" in pi_client.get(page).text
    assert "Given tracks only" in pi_client.get(analysis).text
    pi_client.post(f"{metadata}tracks/remove/")
    assert "are inferred" not in pi_client.get(analysis).text


def test_it_says_what_it_lacks(run, nlpgen, monkeypatch):
    monkeypatch.setattr(embedding, "is_installed", lambda: False)
    with pytest.raises(CommandError, match="needs the optional extra"):
        nlpgen("infer_tracks", "--corpus", "corpus")
    Paper.objects.filter(track="QA").update(track="")
    with pytest.raises(CommandError, match="two or more tracks"):
        nlpgen("infer_tracks", "--corpus", "corpus")


@needs_the_extra
def test_a_real_model_finds_the_topic(nlpgen):
    corpus = Corpus.objects.create(name="corpus")
    for name, track, title in [
        ("a", "MT", "Neural machine translation from German to English"),
        ("b", "MT", "Translating low-resource languages with parallel text"),
        ("c", "Speech", "Acoustic models for speech recognition"),
        ("d", "Speech", "Recognising spoken words in noisy audio"),
        ("e", "", "A better decoder for Chinese to French translation"),
        ("f", "", "Transcribing voice recordings"),
    ]:
        Paper.objects.create(corpus=corpus, name=name, track=track, title=title)
    assert "100% (4 of 4" in nlpgen("infer_tracks", "--corpus", "corpus", "--model", SMALL_MODEL)
    assert (tracks()["e"], tracks()["f"]) == ("MT?", "Speech?")


@needs_the_extra
def test_a_folder_that_declares_no_pooling_gives_its_first_token_as_specter_needs(tmp_path):
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = (kind.from_pretrained(SMALL_MODEL) for kind in (AutoModel, AutoTokenizer))
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    states = model(**tokenizer("A title[SEP]An abstract.", return_tensors="pt")).last_hidden_state
    (vector,) = embedding.embed(str(tmp_path), [("A title", "An abstract.")], silent)
    assert vector == pytest.approx(states[0, 0].tolist(), abs=1e-4)
