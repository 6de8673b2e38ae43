import random
from dataclasses import replace

import pytest
from pytest import approx

from annotation.stats.audited import audited_answers
from annotation.stats.report import report
from annotation.stats.tables import StratumRow
from tests.annotation.stats.cases import Case, one_question


@pytest.mark.parametrize(
    ("panel", "accepted"),
    [
        ("yyn", True),
        ("nny", False),
        ("yy.", True),
        ("y..", None),
        ("yn?", None),
        ("y??", None),
        ("yynn", None),
        ("yy..", None),
        ("y", True),
    ],
)
def test_an_item_is_decided_by_more_than_half_of_its_seats(panel, accepted):
    found = Case().add(True, panel).under("verification")
    assert found.panels[0].accepted is accepted
    assert found.undecided == (accepted is None)
    assert found.accuracy.n == (accepted is not None)
    assert found.is_provisional == ("." in panel)


def test_accuracy_is_split_by_the_models_answer():
    case = Case().add(True, "yyy", "yyn", times=3).add(True, "nny", "nnn").add(False, "yyy", "yyn")
    shown, blind = case.under("verification"), case.under("independent")
    for found, expected in ((shown, [4 / 5, 3 / 4, 1]), (blind, [3 / 5, 3 / 4, 0])):
        accuracies = (found.accuracy, found.accuracy_positive, found.accuracy_negative)
        assert [accuracy.value for accuracy in accuracies] == expected
    assert blind.confusion == {True: {True: 3, False: 1}, False: {True: 1, False: 0}}


def test_verification_alpha_is_over_implied_labels():
    # The labels are yy, yy, nn and ny: observed disagreement 2/8, expected 2·5·3/(8·7).
    case = Case().add(True, "yy", times=2).add(False, "yy").add(False, "yn")
    found = case.under("verification")
    assert found.alpha.value == approx(1 - (2 / 8) / (30 / 56))
    assert found.raw_agreement.value == 3 / 4
    assert found.prevalence == {True: 5 / 8, False: 3 / 8}
    assert found.fleiss_kappa.value == approx((3 / 4 - 34 / 64) / (1 - 34 / 64))
    assert found.cohen_kappas["v1", "v2"].value == approx((3 / 4 - 1 / 2) / (1 - 1 / 2))


def test_leaving_out_the_dissenter_restores_alpha():
    found = Case().add(True, "", "yyn", times=5).add(False, "", "nny", times=5).under("independent")
    assert found.alphas_without["i3"].value == 1
    assert found.alphas_without["i1"].value == approx(-0.9)


@pytest.mark.parametrize(
    ("panel", "reason"), [("yyy", "Every label is the same"), ("y?.", "No item has two labels")]
)
def test_an_undefined_alpha_gives_its_reason(panel, reason):
    found = Case().add(True, panel, times=3).under("verification").alpha
    assert found.value is None
    assert reason in found.reason


def test_corpus_figures_weight_the_strata_back():
    case = Case().add(True, "y", times=8).add(True, "n", times=2)
    case.add(False, "y", times=9).add(False, "n")
    strata = [StratumRow("q", True, 100, 10, 10), StratumRow("q", False, 900, 10, 10)]
    found = case.under("verification", strata=strata)
    assert found.accuracy.value == 0.85
    assert found.corpus_accuracy.value == approx(0.1 * 0.8 + 0.9 * 0.9)
    assert found.corrected_share.value == approx(0.1 * 0.8 + 0.9 * 0.1)


def test_a_stratum_with_nothing_decided_leaves_corpus_accuracy_undefined():
    case = Case().add(True, "y").add(False, ".")
    found = case.under("verification", signature_counts={"0": 5, "1": 5}).corpus_accuracy
    assert found.value is None
    assert "Too few items are decided" in found.reason


def test_a_correction_is_the_implied_label_of_a_rejected_choice():
    case = Case(one_question("choice", "ABC")).add("A", "BBy").add("A", "BCy").add("C", "yyy")
    found = case.under("verification")
    assert [panel.majority for panel in found.panels] == ["B", None, "C"]
    assert found.accuracy.value == 1 / 3
    # Of 9 labels, 2 are A, 3 B and 4 C. The items' unlike pairs weigh 4/2 and 6/2.
    assert found.alpha.value == approx(1 - (5 / 9) / (52 / 72))


def test_an_ordinal_module_counts_near_misses_as_nearer():
    def alpha_of(kind):
        case = Case(one_question(kind, "LMH"))
        for panel in ("LL", "LM", "MH", "HH"):
            case.add(None, "", panel)
        return case.under("independent").alpha.value

    # Mid-ranks 1.5, 4 and 6.5, in the scheme's order and not the alphabet's.
    assert alpha_of("ordinal") == approx(1 - (4 * 2.5**2 / 8) / (2 * (12 * 2.5**2 + 9 * 25) / 56))
    assert alpha_of("choice") == approx(1 - (4 / 8) / (42 / 56))


def test_a_study_without_a_model_has_agreement_and_majorities_but_no_accuracy():
    case = Case(one_question("choice", "ABC"))
    found = case.add(None, "", "AAB", times=3).add(None, "", "BBB").add(None, "", "ABC")
    found = found.under("independent")
    assert "no run" in found.accuracy.reason
    assert found.undecided == 1
    assert [share.value for share in found.majority_shares.values()] == [3 / 4, 1 / 4, 0]


def test_written_answers_are_squashed_and_have_no_alpha():
    case = Case(one_question("text")).add("It works.", "", ["it  WORKS", "Ｉt works!", "It fails."])
    found = case.under("independent")
    assert (found.accuracy.value, found.alpha.value) == (1, None)
    assert found.raw_agreement.value == approx(1 / 3)


def test_anchoring_compares_only_items_decided_under_both_protocols():
    case = Case().add(True, "y", "y", times=12).add(True, "y", "n", times=7).add(True, "n", "y")
    found = case.add(True, "y", "?").figures().anchoring["q"]
    assert (found.verification.value, found.independent.value) == (19 / 20, 13 / 20)
    assert (found.gap.value, found.gap.n) == (0.3, 20)
    # With half an item added to each cell: 6/22 ± 1.96 · √(9 − 36/22) / 22.
    assert found.gap.interval == approx((0.0310, 0.5145), abs=1e-4)
    assert found.p_value == 2 * (1 + 8) / 2**8
    assert [item.index for item in found.only_independent] == [19]


def test_the_audited_answer_is_the_ruling_then_the_reference_then_the_other():
    case = Case().add(True, "y", "n", times=2).add(True, "?", "n").add(True, "?", "?")
    tables = case.figures(rulings={("q", "p", 0): False}).tables

    def audited(reference):
        return [(a.answer, a.source) for a in audited_answers(tables, reference).values()]

    rest = [(False, "independent"), (None, "")]
    assert audited("verification") == [(False, "ruling"), (True, "verification"), *rest]
    assert audited("independent") == [(False, "ruling"), (False, "independent"), *rest]


def test_row_order_catch_trials_later_rounds_and_rulings_change_no_figure():
    chance, case = random.Random(0), Case()
    for _ in range(40):
        case.add(chance.random() < 0.5, chance.choices("yyyn?", k=3), chance.choices("yn", k=3))
    expected = report(case.figures())["modules"]
    case.judgements += [replace(j, round=2, value=False) for j in case.judgements]
    case.add(True, "nnn").items[-1].is_catch = True
    chance.shuffle(case.judgements)
    chance.shuffle(case.items)
    assert report(case.figures(rulings={("q", "p", 0): False}))["modules"] == expected


def test_an_excluded_persons_seat_counts_as_empty():
    found = Case().add(True, "yyn").add(True, "ynn").under("verification", excluded={"v1"})
    assert [panel.accepted for panel in found.panels] == [None, False]
    assert (found.filled, found.seats) == (4, 6)
