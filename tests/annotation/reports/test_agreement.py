import json

import pytest
from django.core.management import CommandError
from pytest import approx


@pytest.fixture
def agreement(nlpgen, tmp_path):
    """Each item is its annotators' values, separated by spaces."""

    def run(items, *options, as_json=True):
        rows = [
            f"{item};{name};{value}"
            for item, values in enumerate(items)
            for name, value in zip("abcd", values.split(" "), strict=False)
        ]
        path = tmp_path / "ratings.csv"
        path.write_text("\n".join(["Item;Annotator;Value", *rows]))
        if as_json:
            return json.loads(nlpgen("agreement", path, *options, "--format", "json"))
        return nlpgen("agreement", path, *options)

    return run


def test_gaps_and_a_spreadsheets_decimals_are_read(agreement):
    found = agreement(["1 1.0", "1 1 ", "2 2 cannot_judge", "2 1", "2"])
    assert found["alpha"] == approx(1 - (2 / 8) / (30 / 56))
    assert (found["items"], found["n"]["alpha"], found["warnings"]) == (5, 4, [])


def test_words_take_an_order(agreement):
    words = agreement(
        ["lo lo", "lo mid", "mid hi", "hi hi"], "--level=ordinal", "--order=lo,mid,hi"
    )
    numbers = agreement(["1 1", "1 5 NA", "5 10", "10 10"], "--level=ordinal")
    assert words["alpha"] == numbers["alpha"] == approx(1 - (25 / 8) / (600 / 56))


def test_the_model_is_left_out_of_the_peoples_agreement(agreement):
    items = ["x x y", "y y x"] * 15
    found = agreement(items, "--model", "c")
    assert (found["alpha"], found["fleiss_kappa"]) == (1, 1)
    assert (found["alt_test"]["winning_rate"], found["alt_test"]["advantage_probability"]) == (0, 0)
    assert "the model fails" in agreement(items, "--model", "c", as_json=False)


def test_an_undefined_figure_is_null_with_its_reason(agreement):
    found = agreement(["x x", "x x"])
    assert found["alpha"] is found["fleiss_kappa"] is None
    assert "Every label is the same" in found["undefined"]["alpha"]


def test_json_survives_a_terminal_that_is_not_utf_8(agreement):
    written = agreement(["sí sí", "否 否"], "--format=json", as_json=False)
    assert json.loads(written.encode("ascii"))["prevalence"] == {"sí": 0.5, "否": 0.5}


def test_values_that_may_be_slips_are_pointed_out(agreement):
    missing, spelt = agreement(["Yes yes", "No NA"])["warnings"]
    assert missing.startswith("“NA” counts as a value")
    assert spelt == "“Yes” and “yes” count as different values."


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        (["1 high"], ["--level=interval"], "row 3: the interval level needs numbers, not “high”"),
        (["1 inf"], ["--level=interval"], "needs numbers"),
        (["low high"], ["--level=ordinal"], "--order"),
        (["low mid"], ["--level=ordinal", "--order=low,high"], "“mid” is not in --order"),
        (["1 -1"], ["--level=ratio"], "no negative values"),
        (["1 1"], ["--model=gpt"], "no annotator “gpt”. It has: a, b"),
        (["1 1"], ["--model=a", "--epsilon=nan"], "between 0 and 1"),
        ([" "], [], "no row with a value"),
    ],
)
def test_bad_input_is_refused_by_cause(items, options, message, agreement):
    with pytest.raises(CommandError, match=message):
        agreement(items, *options)
