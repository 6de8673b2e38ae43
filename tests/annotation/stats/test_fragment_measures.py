"""Cases worked out from the definitions in Wilbur, Rzhetsky and Shatkay (2006)."""

from dataclasses import astuple

import pytest

from annotation.stats.fragments import measures
from annotation.stats.fragments.measures import Annotation

FOCUS, POLARITY = 0, 1


def said(written):
    """“S/P SM/N” is two fragments, each with its focus and its polarity."""
    return Annotation.of([tuple(map(tuple, one.split("/"))) for one in written.split()])


def sentence(**given):
    return {who: said(written) for who, written in given.items()}


SENTENCES = [
    sentence(a="S/P", b="S/P", c="S/P", x="S/P", y="S/N", z="G/N"),
    sentence(a="S/P M/N", b="S/P S/N", c="S/P", x="S/P M/N", y="S/P M/N", z="S/N"),
    sentence(a="SM/P", b="S/P", c="S/P", x="M/P", y="G/P", z="S/P"),
    sentence(a="G/P", b="G/P S/P", c="G/P S/P S/N", x="G/P", y="G/P", z="G/P"),
]


def pairs(one, other):
    return [(s[one], s[other]) for s in SENTENCES]


def test_tags_are_counted_over_fragments():
    own = [s["a"] for s in SENTENCES]
    assert measures.size_counts(own) == {1: 3, 2: 1}
    assert measures.tag_shares(own, FOCUS) == {"S": 3 / 5, "M": 2 / 5, "G": 1 / 5}
    assert measures.tag_shares(own, POLARITY) == {"P": 4 / 5, "N": 1 / 5}


def test_unequal_fragment_counts_are_left_out_or_count_against():
    assert measures.agreement(pairs("a", "b"), FOCUS).on_size == 3 / 4
    focus = measures.agreement(pairs("a", "b"), FOCUS)
    assert (focus.lenient, focus.harsh) == (1 / 3, 1 / 4)
    assert (focus.by_fragment, focus.fragments) == (2 / 4, 4)
    polarity = measures.agreement(pairs("a", "b"), POLARITY)
    assert (polarity.lenient, polarity.harsh) == (1, 3 / 4)


def test_the_order_of_tags_matters():
    assert measures.agreement([(said("S/P M/P"), said("M/P S/P"))], FOCUS).lenient == 0


def test_lenient_agreement_is_undefined_when_no_count_matches():
    found = measures.agreement([(said("S/P"), said("S/P S/N"))], FOCUS)
    assert (found.harsh, found.lenient, found.by_fragment) == (0, None, None)


@pytest.mark.parametrize(("agreed", "printed"), [(69, 0.803), (86, 1), (74, 0.861), (65, 0.757)])
def test_the_first_column_of_table_2_is_a_share_of_sentences(agreed, printed):
    """Its 0.851 of 101 sentences is 86, and each figure below is a whole number of those."""
    others = ["S/P"] * agreed + ["G/P"] * (86 - agreed) + ["S/P S/N"] * 15
    both = [(said("S/P"), said(other)) for other in others]
    assert measures.agreement(both, FOCUS).on_size == pytest.approx(0.851, abs=0.0005)
    assert measures.agreement(both, FOCUS).lenient == pytest.approx(printed, abs=0.0015)


@pytest.mark.parametrize(
    ("dimension", "counts"),
    [(None, (1, 3, 0, 0)), (FOCUS, (2, 1, 1, 1)), (POLARITY, (1, 2, 1, 0))],
)
def test_one_groups_majority_against_anothers(dimension, counts):
    assert astuple(measures.compare_majorities(SENTENCES, "abc", "xyz", dimension)) == counts


def test_a_majority_is_more_than_half_unless_a_plurality_will_do():
    votes = [said(written) for written in ("S/P", "S/P", "M/N", "G/N")]
    assert measures.majority(votes, FOCUS) is None
    assert measures.majority(votes, FOCUS, plurality=True) == (("S",),)
    assert measures.majority(votes, POLARITY, plurality=True) is None


def test_each_dimension_may_agree_with_a_different_member_of_the_reference_group():
    scores = {who: measures.reference_score(SENTENCES, who, "abc").value for who in "xyzb"}
    assert scores == {"x": 7 / 4, "y": 6 / 4, "z": 5 / 4, "b": 5 / 4}
    mixed = sentence(a="S/P", b="M/N", x="S/N")
    assert measures.reference_score([mixed], "x", "ab").value == 2


def test_scores_against_the_majority_of_all():
    # Focus: S, none (3 of 6), none (3 of 6), G. Polarity: P, P then N, P, P.
    scores = measures.majority_scores(SENTENCES, "abcxyz", "abcxyz")
    points = {who: score.value * score.n for who, score in scores.items()}
    assert points == {"a": 6, "b": 4, "c": 3, "x": 6, "y": 5, "z": 3}


def test_a_sentence_with_nobody_to_compare_with_is_left_out():
    ragged = [sentence(x="S/P"), sentence(a="S/P"), sentence(a="S/P", x="S/N")]
    assert astuple(measures.compare_majorities(ragged, "a", "x", FOCUS)) == (0, 1, 0, 0)
    for score in (
        measures.reference_score(ragged, "x", "a"),
        measures.majority_scores(ragged, "ax", "ax")["x"],
    ):
        assert (score.value, score.n) == (1, 1)
    assert measures.reference_score(ragged, "a", "a").value is None
