import pytest

from pipeline.models import Corpus, Paper, Sentence
from tests.factories import make_run

_OUTCOME = {
    "about_outcome": True,
    "is_reporting_clause": False,
    "sentence_embedded": False,
    "is_generalised": True,
    "ref_study_population": False,
    "ref_study": False,
    "is_present_tense": True,
    "quantified": False,
    "is_vague": False,
}
_KINDS = {"n": {"is_generalised": False}, "b": {}, "f": {"ref_study_population": True}}

# A letter a sentence: non-gen, bare generic or framed non-generic, and a capital if it is hedged.
# A dot is no outcome, and a question mark a sentence whose first answer failed.
PAPERS = [
    ("p1", "ACL", 2016, "MT", 0, "nn.", "nB"),
    ("p2", "ACL", 2016, "MT", 5, "N.", "nbB"),
    ("p3", "ACL", 2016, "QA", 40, "n?", "BbF"),
    ("p4", "ACL", 2016, "", 9, "b..", "fBb"),
    ("p5", "ACL", 2016, "", None, "n", ""),
    ("p6", "ACL", 2016, "", 100, "..", ""),
    ("p7", "EMNLP", 2018, "QA", None, "F", "n"),
]


def _answers(scheme, sentence, chance):
    if sentence.text in ".?":
        return {"about_outcome": False} if sentence.text == "." else {}
    return _OUTCOME | _KINDS[sentence.text.lower()] | {"contains_hedging": sentence.text.isupper()}


@pytest.fixture
def run(db):
    """Small enough to work out by hand."""
    corpus = Corpus.objects.create(name="corpus")
    for name, venue, year, track, citations, abstract, results in PAPERS:
        paper = Paper.objects.create(
            corpus=corpus, name=name, venue=venue, year=year, track=track, citations=citations
        )
        Sentence.objects.bulk_create(
            Sentence(
                paper=paper,
                index=index,
                text=letter,
                section="abstract" if index < len(abstract) else "results",
            )
            for index, letter in enumerate(abstract + results)
        )
    return make_run(corpus, answer=_answers)
