"""The figures that follow a sentence through the decision tree."""

import pytest
from pytest import approx

from annotation.stats.examples import path_examples
from pipeline.schemes.signature import encode
from tests.annotation.stats.cases import BARE, FRAMED, SCHEME, verified


def label_of(case, name, *population):
    counts = {encode(SCHEME, {"about_outcome": True, **answers}): n for answers, n in population}
    return next(x for x in case.figures(signature_counts=counts).labels if x.name == name)


def test_reliability_is_the_mean_of_the_paths_products():
    past, some = BARE | {"is_present_tense": False}, BARE | {"quantified": True}
    case = verified(
        (past, {"is_generalised": "nnn", "sentence_embedded": "nnn"}),
        (past, {"is_present_tense": "nnn"}),
        (some, {}),
        (some, {}),
    )
    found = label_of(case, "gen/bare/non-generic", (past, 30), (some, 10))
    assert [(path.count, path.product) for path in found.paths] == [(30, 3 / 8), (10, 3 / 4)]
    assert found.reliability.value == approx((30 * 3 / 8 + 10 * 3 / 4) / 40)
    low, high = found.reliability.interval
    assert 0 < low < found.reliability.value <= high < 1


def test_the_extraction_is_a_factor_only_on_paths_through_the_gate():
    listed = FRAMED | {"ref_study_population": True}
    case = verified((FRAMED, {"get_target_sent": "nnn"}), (listed, {}))
    assert label_of(case, "gen/framed/generic", (FRAMED, 1)).reliability.value == 0.5
    assert label_of(case, "gen/framed/non-generic", (listed, 1)).reliability.value == 1


def test_an_undefined_factor_makes_reliability_undefined():
    found = label_of(verified((BARE, {"quantified": "y.."})), "gen/bare/generic", (BARE, 1))
    assert found.reliability.value is None
    assert "quantified" in found.reliability.reason


@pytest.mark.parametrize(
    ("answers", "panels", "holds", "framing_is_right"),
    [
        (BARE, {}, 1, 1),
        (BARE, {"quantified": "nny"}, 0, 1),
        (BARE, {"sentence_embedded": "nnn"}, 1, 0),
        (BARE, {"is_reporting_clause": "nnn"}, 0, 0),
        (FRAMED, {"get_target_sent": "nnn"}, 0, 0),
        (FRAMED, {"get_target_sent": "yn?"}, None, None),
        (BARE, {"sentence_embedded": "y.."}, None, None),
    ],
)
def test_end_to_end_and_the_composite(answers, panels, holds, framing_is_right):
    figures = verified((answers, panels)).figures()
    assert figures.end_to_end("verification").value == holds
    assert (
        figures.composites["removable_framing"]["verification"].accuracy.value == framing_is_right
    )


def test_the_composites_labels_are_each_persons_conjunction():
    figures = verified(
        (FRAMED, {"is_reporting_clause": "nyy", "sentence_embedded": "yny"})
    ).figures()
    [panel] = figures.composites["removable_framing"]["verification"].panels
    assert panel.labels == {"v1": False, "v2": False, "v3": True}


def test_a_path_has_accepted_and_rejected_examples():
    case = verified((BARE, {"ref_study": "nnn"}), (FRAMED, {}), (BARE, {}))
    examples = path_examples(case.figures(), SCHEME.tree.paths[-1])
    assert [(e.item.index, list(e.rejected)) for e in examples] == [(2, []), (0, ["ref_study"])]
