import json

import krippendorff
import numpy as np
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


@pytest.fixture
def measured(nlpgen, tmp_path):
    def run(table, *options):
        (path := tmp_path / "table.csv").write_text(table)
        return json.loads(nlpgen("agreement", path, *options, "--format", "json"))

    return run


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_columns_of_decimal_commas_and_gaps_give_the_krippendorff_packages_alpha(level, measured):
    rng = np.random.default_rng(7)
    values = (rng.integers(1, 8, 60) + rng.integers(0, 3, (3, 60))) / 2
    values[rng.random(values.shape) < 0.2] = np.nan
    rows = [";".join(map(str, item)).replace(".", ",").replace("nan", "-99") for item in values.T]
    options = ["--annotators", "a,b,c", "--missing", "-99", "--level", level]
    found = measured("\n".join(["A;B;C", *rows]), *options)
    assert found["alpha"] == approx(krippendorff.alpha(values, level_of_measurement=level))
    assert (found["annotators"], found["warnings"]) == (3, [])


def test_a_models_column_need_not_be_among_the_annotators(measured):
    found = measured("a,b,gpt\n" + "x,x,y\ny,y,x\n" * 15, "--annotators=a,b", "--model=gpt")
    assert (found["items"], found["alpha"], found["alt_test"]["winning_rate"]) == (30, 1, 0)


def test_other_headings_are_named(measured):
    table = "task,worker,label\n1,a,x\n1,b,x\n2,a,y\n2,b,y"
    columns = ["--column=item=task", "--column=annotator=worker", "--column=value=label"]
    assert measured(table, *columns)["alpha"] == 1
    with pytest.raises(CommandError, match=r"no column for item.*--column.*--annotators"):
        measured(table)


def test_one_column_cannot_agree_with_itself(measured):
    with pytest.raises(CommandError, match="names the column “a” twice"):
        measured("a,b\nx,y\ny,x", "--annotators=a,A")


@pytest.mark.parametrize("word", ["None", "null", "-"])
def test_a_word_for_no_value_is_pointed_out_until_it_is_named(word, agreement):
    items = ["1 1", "2 2", f"2 {word}"]
    assert f"--missing {word}" in agreement(items)["warnings"][0]
    named, numbers = agreement(items, "--missing", word), agreement(items, "--level=interval")
    assert (named["alpha"], named["warnings"], numbers["alpha"]) == (1, [], 1)
    assert numbers["warnings"] == [f"“{word}” was read as no value, in 1 cell."]


def test_two_unicode_forms_are_one_name_and_two_cases_are_pointed_out(measured):
    table = "item,annotator,value\n1,Zo\u00eb,s\u00ed\n1,bo,si\u0301\n2,Zoe\u0308,no\n2,Bo,no"
    found = measured(table)
    assert (found["annotators"], found["alpha"]) == (3, 1)
    assert found["warnings"] == ["“Bo” and “bo” count as different annotators."]
    assert measured("Zoe\u0308,bo\nx,x\ny,y", "--annotators=Zo\u00eb,bo")["alpha"] == 1


def test_lists_are_pointed_out(agreement):
    assert "look like lists" in agreement(["a#b b#a", "c c"])["warnings"][0]
    assert agreement(["C# C#", "C C++"])["warnings"] == []


def test_a_comma_before_three_digits_is_decimal_only_where_the_table_shows_it(agreement):
    assert "1.234" in agreement(["1,234 1,5"], "--level=interval")["prevalence"]
    for items in (["1,234 900"], ["1,234 1.5"], ["1.234 1,5"]):
        with pytest.raises(CommandError, match=r"row 2: .* could be a decimal or be in thousands"):
            agreement(items, "--level=interval")


def test_a_spreadsheets_last_row_of_totals_is_pointed_out(measured):
    [warning] = measured("id,a,b\nx,1,1\ny,2,3\nTotal,3,4", "--annotators=a,b")["warnings"]
    assert warning.startswith("Row 4, “Total”, counts as an item")


def test_a_value_that_one_annotator_spells_otherwise_is_pointed_out(agreement):
    [warning] = agreement(["1 1 1", "0 0 Tie"] * 5)["warnings"]
    assert "gives “Tie”, and never gives “0”" in warning
