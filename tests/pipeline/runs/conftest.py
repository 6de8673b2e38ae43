import pytest

from pipeline.engines.llm import client
from pipeline.models import Run
from tests.model_server import MODEL, ModelServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0.002)
    monkeypatch.setattr(client, "LONGEST_WAIT", 0.1)
    for name in ("NLPGEN_API_KEY", "NLPGEN_MODEL_URL", "NLPGEN_MODEL"):
        monkeypatch.delenv(name, raising=False)
    with ModelServer() as started:
        yield started


@pytest.fixture
def annotate(nlpgen, server):
    """Labels the corpus “corpus” through the stand-in server, and gives the run."""

    def label(*more, run="run"):
        line = ("--corpus", "corpus", "--run", run, "--engine", "llm")
        nlpgen("annotate", *line, "--url", server.url, "--model", MODEL, *more)
        return Run.objects.get(name=run)

    return label
