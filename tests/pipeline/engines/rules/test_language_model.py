import sys

import pytest

from nlpgen_site.errors import Refusal
from pipeline.engines.rules import language_model
from pipeline.engines.rules.language_model import FOLDER_VARIABLE, MODEL, ensure_model

WRITE_MODEL = """
import pathlib, sys
folder = pathlib.Path(sys.argv[1], "lib", sys.argv[2] + "-3.8.0")
folder.mkdir(parents=True)
(folder / "config.cfg").write_text("fetched")
"""


@pytest.fixture(autouse=True)
def no_model(monkeypatch, tmp_path):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(language_model, "_installed", lambda: None)
    monkeypatch.setattr(language_model, "_cached", lambda: tmp_path / "cache" / "model")


def fetch_with(monkeypatch, **scripts):
    def routes(target):
        return [(name, [sys.executable, "-c", s, target, MODEL]) for name, s in scripts.items()]

    monkeypatch.setattr(language_model, "_routes", routes)


def test_it_fetches_once_by_the_first_route_that_works(monkeypatch):
    fetch_with(monkeypatch, conda="exit('No channel')", spacy=WRITE_MODEL)
    folder = ensure_model()
    assert (folder / "config.cfg").read_text() == "fetched"
    fetch_with(monkeypatch)
    assert ensure_model() == folder


def test_it_says_why_each_route_failed(monkeypatch):
    fetch_with(monkeypatch, conda="exit('No channel')", spacy="pass")
    with pytest.raises(Refusal, match="conda: No channel; spacy: it fetched no model"):
        ensure_model()


def test_a_named_folder_must_hold_the_model(monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(Refusal, match="holds no spaCy model"):
        ensure_model()
    (tmp_path / "config.cfg").touch()
    assert ensure_model() == tmp_path
