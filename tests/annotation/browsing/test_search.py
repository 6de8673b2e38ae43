import csv
import io

import pytest

from pipeline.browsing import search
from pipeline.models import Paper, Sentence
from tests.factories import make_corpus, make_run

TEXTS = [
    "Models may fail.",
    "The mayor (a model) doesn’t agree.",
    "ÉCOLE gains 5% on x_1, and MAY gain more.",
    "We show <b>that</b> 模型很好.",
]


@pytest.fixture
def run(db):
    corpus = make_corpus(papers=3, sentences=30)
    for index, text in enumerate(TEXTS):
        Sentence.objects.filter(paper__name="p0", index=index).update(text=text, section="abstract")
    Paper.objects.filter(name="p1").update(venue="ACL", year=2020, track="Parsing")
    return make_run(corpus)


@pytest.fixture
def ask(run, pi_client):
    return lambda below="", **given: pi_client.get(f"/runs/{run.pk}/sentences/{below}", given)


def test_words_are_matched_whole_and_in_any_case(ask):
    for words, places in {
        "may": [0, 2],
        "may*": [0, 1, 2],
        "model": [1],
        "*odels": [0],
        "may -fail": [2],
        '"may gain"': [2],
        "doesn't": [1],
        "école": [2],
        "%": [2],
        "x_1": [2],
        "m_y": [],
        "模型": [3],
        "(a": [1],
        "\\": [],
    }.items():
        assert [line.sentence.index for line in ask(q=words).context["lines"]] == places, words
    assert "&lt;b&gt;<mark>that</mark>&lt;/b&gt;" in ask(q="that", section="abstract").text


def test_digits_are_found_raised_and_lowered(ask):
    for index, text in enumerate(["¹³CO₂ and Ca²⁺ rose.", "CO2 fell 10⁶.", "HbA_1c, CO₂ and CO."]):
        Sentence.objects.filter(paper__name="p0", index=index).update(text=text)
    for words, places in {
        "co2": [1, 2],
        "CO₂": [1, 2],
        "13CO2 ca2+": [0],
        "HbA1c": [2],
        "CO": [2],
        "106": [],
        "10⁶": [1],
    }.items():
        assert [line.sentence.index for line in ask(q=words).context["lines"]] == places, words
    assert "<mark>CO₂</mark>" in ask(q="co2").text


def test_each_filter_counts_its_sentences(ask, run):
    def count(**given):
        return ask(**given).context["page"].paginator.count

    assert count(venue="ACL") == count(year=2020) == count(track="Parsing") == 30
    assert (count(paper="p0", section="abstract"), count(venue="None such")) == (4, 0)
    assert count(label="gen/*") == run.results.filter(label__startswith="gen/").count() > 0
    both = ["about_outcome:True", "is_generalised:False"]
    assert count(answer=both) == count(label="non-gen") > 0
    run.results.filter(sentence__index=7).update(has_tie=True)
    run.results.filter(sentence__index__gt=27).update(is_complete=False)
    assert (count(tied=1), count(failed=1), count(label="", answer="")) == (3, 6, 90)


def test_pages_and_the_download_hold_the_same_sentences(ask, monkeypatch):
    monkeypatch.setattr(search, "MOST_LISTED", 60)
    pages = [ask(q="claim", page=number).context["lines"] for number in (1, 2)]
    rows = csv.DictReader(io.StringIO(ask("found.csv", q="claim").getvalue().decode("utf-8-sig")))
    shown = [line.sentence.text for lines in pages for line in lines]
    downloaded = [row["text"] for row in rows]
    assert (downloaded[:60], len(set(downloaded))) == (shown, 86)
    assert "The first 60 are listed" in ask(q="claim").text
    assert ask("count/", q="claim").text == "86 found"


def test_a_wrong_filter_is_named(ask):
    for name, value, message in [
        ("label", "bold", "no label or group “bold”"),
        ("answer", "is_vague:perhaps", "not an answer to is_vague"),
        ("answer", "get_target_sent:x", "written answers"),
        ("paper", "p9", "no paper called “p9”"),
        ("year", "9" * 30, "Year: "),
        ("q", "a\0", "Null characters"),
    ]:
        for response in (ask(**{name: value}), ask("found.csv", **{name: value})):
            assert (response.status_code, message in response.text) == (400, True), name
