import pytest

from pipeline.models import Sentence
from tests.factories import make_corpus, make_run

AIM = "In this paper we propose a parser."


@pytest.fixture
def zoned(db):
    """Makes a corpus whose sentences 2 and 7 of ten state an aim, and a run that says so."""

    def make(name="gold", papers=4):
        corpus = make_corpus(name, papers, 10)
        Sentence.objects.filter(paper__corpus=corpus, index__in=[2, 7]).update(text=AIM)
        return make_run(
            corpus, name, "zoning", lambda _, s, __: {"zone": "AIM" if s.text == AIM else "OWN"}
        )

    return make
