import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError

from pipeline.deleting import delete_corpus
from pipeline.models import Corpus, Reply, Run, Sentence
from pipeline.runs.exporting import label_rows
from pipeline.runs.results import completed
from tests.factories import make_corpus


@pytest.fixture(autouse=True)
def corpus(db):
    return make_corpus(papers=2, sentences=12)


@pytest.fixture
def exported(nlpgen, tmp_path):
    def export(name="run"):
        path = tmp_path / f"{name}-{len(list(tmp_path.iterdir()))}.zip"
        nlpgen("export_run", "--run", name, "--output", path)
        return path

    return export


def empty_the_installation():
    for corpus in Corpus.objects.all():
        delete_corpus(corpus, None)
    Reply.objects.all().delete()


def test_a_run_comes_home_with_its_replies_and_provenance(annotate, exported, nlpgen, server):
    annotate("--passes", "1", run="pilot")
    away = annotate()
    rows, path, calls = list(label_rows(away)), exported(), len(server.calls)
    empty_the_installation()
    nlpgen("import_run", path)
    nlpgen("import_run", path)
    home = Run.objects.get()
    assert list(label_rows(home)) == rows
    assert (home.state, home.calls, home.created_at) == ("done", away.calls, away.created_at)
    assert home.settings.items() >= away.settings.items()
    assert Reply.objects.count() == calls
    assert annotate(run="again").calls == 0


def test_a_trial_goes_out_is_finished_there_and_comes_back(annotate, exported, nlpgen, server):
    annotate("--trial", "--fresh")
    trial = exported()
    empty_the_installation()
    nlpgen("import_run", trial)
    assert annotate().done == 24
    assert max(call.repeat for call in server.calls) == 1
    finished = exported()
    empty_the_installation()
    nlpgen("import_run", trial)
    assert Run.objects.values_list("state", "done").get() == ("paused", 20)
    nlpgen("import_run", finished)
    assert completed(Run.objects.get(state="done")).count() == 24


def test_it_refuses_other_text_and_a_name_that_is_taken(annotate, exported, nlpgen):
    annotate("--passes", "1")
    path = exported()
    Sentence.objects.filter(index=3).update(text="Something else.")
    with pytest.raises(CommandError, match="different text: sentence 3"):
        nlpgen("import_run", path, "--run", "copy")
    with pytest.raises(CommandError, match="already another run"):
        nlpgen("import_run", path, "--corpus", "other")
    assert (Run.objects.count(), Corpus.objects.count()) == (1, 1)
    nlpgen("import_run", path, "--corpus", "other", "--run", "copy")
    assert Run.objects.get(name="copy").done == 24


@pytest.mark.parametrize(
    ("member", "spoil", "message"),
    [
        ("run.json", lambda text: json.dumps(json.loads(text) | {"format": 2}), "newer version"),
        ("papers.jsonl", lambda text: text.replace("[[true,", '[["maybe",'), "not an answer"),
        ("papers.jsonl", lambda text: text[:-50], "papers.jsonl: Invalid JSON"),
        ("replies.jsonl", lambda text: None, "has no replies.jsonl"),
    ],
)
def test_it_refuses_a_spoilt_archive(annotate, exported, nlpgen, member, spoil, message):
    annotate("--passes", "1")
    path = exported()
    empty_the_installation()
    with ZipFile(path) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    texts[member] = spoil(texts[member])
    with ZipFile(path, "w") as archive:
        for name in filter(texts.get, texts):
            archive.writestr(name, texts[name])
    with pytest.raises(CommandError, match=message):
        nlpgen("import_run", path)
    assert not Corpus.objects.exists()
