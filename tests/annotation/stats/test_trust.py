import pytest

from annotation.stats.cautions import cautions
from annotation.stats.figure import misleads
from annotation.stats.tables import StratumRow
from annotation.stats.trust import Verdict, trust_in
from tests.annotation.stats.cases import Case, one_question


def trust(*panels, protocol="independent", corpus=(5000, 5000), scheme=None, **more):
    """Each of `panels` is the model's answer, what people said, and how many such items."""
    case = Case(scheme)
    for answer, said, times in panels:
        case.add(answer, times=times, **{protocol: said})
    sizes = zip(case.scheme.modules[0].values, corpus, strict=False)
    figures = case.figures(strata=[StratumRow("q", *size, 0, 0) for size in sizes], **more)
    [found] = trust_in(figures, cautions(figures))
    return found


RIGHT = (True, "yyy", 50), (False, "nnn", 50)


@pytest.mark.parametrize(
    ("verdict", "panels"),
    [
        (Verdict.GOOD, RIGHT),
        (Verdict.TOO_FEW, [(True, "yyy", 15), (False, "nnn", 14)]),
        (Verdict.TOO_FEW, [(True, "yyy", 200)]),
        # 94% and 86% of a hundred are not clear of 90%, and 77% is.
        (Verdict.UNSURE, [(True, "yyy", 44), (True, "nnn", 6), RIGHT[1]]),
        (Verdict.UNSURE, [(True, "yyy", 36), (True, "nnn", 14), RIGHT[1]]),
        (Verdict.POOR, [*RIGHT, (True, "nnn", 42)]),
        # The majority is always with the model, but hardly more than by chance.
        (Verdict.DISPUTED, [(True, "yyn", 50), (False, "nny", 50)]),
        (Verdict.CONTESTED, [*RIGHT, (True, "yyn", 25), (False, "nny", 25)]),
        (Verdict.EARLY, [*RIGHT, (True, "yn.", 20)]),
        (Verdict.UNDECIDED, [*RIGHT, (True, "yn?", 20)]),
        (Verdict.POOR, [*RIGHT, (True, "nnn", 100), (True, "yn?", 30)]),
    ],
)
def test_a_verdict_on_blind_answers(verdict, panels):
    assert trust(*panels).verdict is verdict


def test_what_may_flatter_the_model_confirms_nothing():
    accepted = (True, "yyy", 50), (False, "yyy", 50)
    assert trust(*accepted, protocol="verification").verdict is Verdict.UNCONFIRMED
    assert trust(*RIGHT, design="imported").verdict is Verdict.UNCONFIRMED


def test_blind_answers_outweigh_verification():
    case = Case().add(True, "yyy", "nnn", times=30).add(False, "yyy", "nnn", times=30)
    figures = case.figures(strata=[StratumRow("q", said, 500, 0, 0) for said in (True, False)])
    [found] = trust_in(figures, [])
    assert (found.found.protocol, found.verdict) == ("independent", Verdict.POOR)


def test_a_high_accuracy_does_not_hide_a_rare_answer_that_is_mostly_wrong():
    found = trust((True, "yyy", 10), (True, "nnn", 40), (False, "nnn", 200), corpus=(100, 9900))
    assert found.accuracy.value == pytest.approx(0.992)
    assert (found.verdict, found.weakness.option.name) == (Verdict.UNEVEN, "Yes")
    assert found.weakness.score.value == pytest.approx(0.2)
    share = found.found.furthest_share
    assert (share.model, share.corrected.value) == pytest.approx((0.01, 0.002))


@pytest.mark.parametrize(
    ("model", "corrected", "interval", "is_off"),
    [
        (0.42, 0.44, (0.426, 0.481), False),
        (0.35, 0.44, (0.426, 0.481), True),
        (0.35, 0.44, (0.3, 0.6), False),
        (0.01, 0.002, (0.001, 0.004), True),
        (0.99, 0.998, (0.996, 0.999), True),
    ],
)
def test_a_share_misleads_if_it_is_surely_and_materially_out(model, corrected, interval, is_off):
    assert misleads(model, corrected, interval) is is_off


def test_a_small_corpus_that_is_judged_whole_needs_no_more():
    assert trust((True, "yyy", 6), (False, "nnn", 6), corpus=(6, 6)).verdict is Verdict.GOOD


def test_other_words_are_not_held_against_a_written_answer():
    assert trust(("a", "bbb", 40), scheme=one_question("text")).verdict is Verdict.WRITTEN


@pytest.mark.parametrize(
    ("verdict", "said"),
    [
        (Verdict.RELIABLE, {"yyy": 50, "nnn": 50}),
        (Verdict.FAIR, {"yyy": 170, "nnn": 170, "yyn": 60}),
        (Verdict.UNCLEAR, {"yyy": 15, "nnn": 15, "yyn": 10}),
        (Verdict.WEAK, {"yyn": 50, "nny": 50}),
        (Verdict.ALONE, {"y": 50, "n": 50}),
        (Verdict.TOO_FEW, {"yyy": 10, "nnn": 10, "y..": 50}),
    ],
)
def test_without_a_model_the_verdict_is_on_agreement(verdict, said):
    assert trust(*((None, *panel) for panel in said.items())).verdict is verdict
