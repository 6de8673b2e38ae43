import pytest

from annotation.stats.cautions import cautions
from annotation.stats.tables import StratumRow
from tests.annotation.stats.cases import Case, one_question


def sound():
    return Case().add(True, "yyy", "yyy", times=30).add(False, "yyy", "nnn", times=30)


def warned(case, **more):
    return {caution.kind: caution.text for caution in cautions(case.figures(**more))}


def test_a_sound_study_has_no_warning():
    assert warned(sound()) == {}


@pytest.mark.parametrize(
    ("kind", "words", "study"),
    [
        ("simulated", "No person", {"is_simulated": True}),
        ("baseline", "rule engine", {"is_baseline": True}),
        ("imported", "drawn at random", {"design": "imported"}),
        ("short_stratum", "“No”, there were 30", {"strata": [StratumRow("q", False, 30, 99, 30)]}),
    ],
)
def test_how_the_study_was_made(kind, words, study):
    found = warned(sound(), **study)
    assert list(found) == [kind]
    assert words in found[kind]


@pytest.mark.parametrize(
    ("papers", "population", "kinds"),
    [
        (29, 61, ["few_papers", "whole_papers"]),
        (30, 61, ["whole_papers"]),
        (29, 60, ["whole_papers"]),
    ],
)
def test_whole_papers_that_are_few_and_not_the_whole_corpus(papers, population, kinds):
    case = Case().add(True, "...", "...", times=60)
    for item in case.items:
        item.paper = f"p{item.index % papers}"
    found = warned(case, design="papers", strata=[StratumRow("q", None, population, 60, 60)])
    assert [kind for kind in found if "papers" in kind] == kinds
    assert "too narrow" in found["whole_papers"]


def test_few_items_in_all_or_of_one_answer():
    assert "only 29 of the 30" in warned(Case().add(True, "y", times=29))["few_items"]
    assert "“No”" in warned(Case().add(True, "y", times=30).add(False, "y"))["few_items"]


def test_a_skewed_alpha():
    found = warned(Case().add(True, "", "yyy", times=45).add(True, "", "yyn", times=5))
    assert "97% of the labels" in found["skewed"]
    assert "raw agreement is 93%" in found["skewed"]


def test_high_verification_accuracy_beside_low_blind_agreement():
    case = Case().add(True, "yyy", "yyn", times=30).add(False, "yyy", "nny", times=30)
    assert warned(case) == {
        "anchored": "Verifiers accept 100.0% of answers, yet blind α is only −0.326."
    }


def test_blindness_not_enforced():
    case = sound()
    case.judgements[-1].is_blind = False
    assert "For 1 of 180 independent" in warned(case)["not_blind"]
    assert warned(case, excluded={"i3"}) == {}


def test_verification_alone_flatters():
    assert "flatters" in warned(Case().add(True, "yyy", times=30))["verification_only"]


def test_undecided_items_count_only_once_every_seat_is_filled():
    assert "10 of 70" in warned(sound().add(True, "yn?", times=10))["undecided"]
    assert warned(sound().add(True, "yn.", times=10)) == {}


def test_a_rejected_choice_without_a_correction():
    case = Case(one_question("choice", "ABC")).add("A", "ynB", times=2)
    assert "misses 2 rejections" in warned(case)["no_correction"]
