"""Tables whose labels could be lost, merged or taken for others."""

import csv

import pytest
from django.core.management import CommandError

from annotation.imports import tables
from pipeline.models import Corpus, Paper, Run
from pipeline.scheme_store import current_version
from tests.annotation.imports.test_import_table import exported, judged, labels

TEXTS = ["--id=id", "--text=text"]


@pytest.fixture
def given(nlpgen, tmp_path):
    def run(command, *options, **columns):
        with (tmp_path / "t.csv").open("w", newline="") as file:
            cells = enumerate(zip(*columns.values(), strict=True))
            rows = ([f"i{n}", f"Text {n}", *row] for n, row in cells)
            csv.writer(file).writerows([["id", "text", *columns], *rows])
        return nlpgen(command, tmp_path / "t.csv", *options)

    return run


@pytest.fixture
def load(given):
    def run(*options, **columns):
        people = [f"--human={heading}" for heading in columns if heading != "gpt"]
        return given(
            "import_table", "--name=N", *TEXTS, "--label=gpt", *people, *options, **columns
        )

    return run


def answers():
    return [value for *_, value in sorted(judged())]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1"] * 30 + ["2"], ("1", "2")),
        (["no"] * 30 + ["hate"], ("no", "hate")),
        (["no"] * 30 + ["error"], (True, False)),
        (["no", "yes"] * 15 + ["hm"], (True, False)),
        (["A", "A*", "**A**", "B"], ("A", "B", "A*")),
        (["1", "1,0", "2.00", "3"], ("1", "2", "3")),
        (["[0,1,0]", "[1,0,0]"], ("[0,1,0]", "[1,0,0]")),
    ],
)
def test_answers_are_neither_dropped_nor_merged(load, cells, values):
    load(gpt=cells)
    assert Run.objects.get().scheme.modules[0].values == values


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["[0, 1]", "[1]"], "0 1"),
        (["[1, 2]", "[3]"] * 15 + ['["other"]'], "1 2 3 other"),
    ],
)
def test_every_member_of_a_list_is_a_question(load, cells, names):
    load(gpt=cells)
    assert list(Run.objects.get().scheme.module_names) == [f"label_{n}" for n in names.split()]


def test_an_empty_list_among_choices_is_counted(load):
    said = load(gpt=['["a"]', '["b"]'], ann=['["a"]', "[]"])
    assert "In “ann”, these count as no label: “[]” (1)" in said


def test_a_reading_holds_for_every_spelling_of_its_label(load):
    told = ["--read=1=impolite", "--read=0=polite", "--read=eror="]
    said = load(*told, gpt=["polite", "impolite"], ann=["1.0", "0.0"])
    assert answers() == ["impolite", "polite"]
    assert "No column has the label “eror”" in said


@pytest.mark.parametrize(
    ("model", "person", "told", "meant"),
    [
        ("0 1 2", "neg neu pos", "0=neg 1=neu 2=pos", "neg neu pos"),
        ("1 2", "yes no", "yes=1 no=2", "1 2"),
        ("spam ham", "junk fine", "junk=spam fine=ham", "spam ham"),
        ("up down flat", "up down -99", "-99=", "up down"),
    ],
)
def test_labels_that_only_the_researcher_can_match_are_asked_for(load, model, person, told, meant):
    columns = {"gpt": model.split(), "ann": person.split()}
    with pytest.raises(CommandError, match=r"“ann” has the label .* --read"):
        load(**columns)
    load(*(f"--read={pair}" for pair in told.split()), **columns)
    assert answers() == meant.split()


def test_two_columns_never_become_one_person(load):
    with pytest.raises(CommandError, match="“ann” and “Ann” would be one person"):
        load(gpt="ab", ann="ab", Ann="bb")
    assert not Corpus.objects.exists()


def test_a_question_may_hold_an_equals_sign(given):
    given("import_table", "--name=N", *TEXTS, "--question=Is x=4?", "--answers=<=5,>5", x="1")
    [module] = current_version("n").scheme.modules
    assert (module.name, module.question, module.values) == ("label", "Is x=4?", ("<=5", ">5"))


def test_an_answer_names_its_text_in_whichever_order_they_are_given(given):
    pair = ["--text=reply_a", "--text=reply_b", "--compare=reply_b,reply_a"]
    given("import_table", "--name=N", *pair, "--label=gpt", reply_a="wx", reply_b="yz", gpt="ab")
    compares = Run.objects.get().scheme.modules[0].compares
    assert (compares.fields, compares.answers) == (("reply_a", "reply_b"), ("a", "b"))


def test_a_column_without_a_heading_is_kept_however_late_it_starts(given):
    given("import_table", "--name=N", *TEXTS, **{"x": "1" * 151, "": [""] * 150 + ["late"]})
    assert Paper.objects.get(name="i150").covariates == {"x": "1", "Column 4": "late"}


@pytest.mark.parametrize("other", ["--cluster=id", "--model=other", "--random"])
def test_an_interrupted_import_is_not_finished_with_other_choices(load, monkeypatch, other):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(tables, "finish_table", lambda corpus: 1 / 0)
        load(gpt="ab", ann="ab")
    with pytest.raises(CommandError, match="with other choices"):
        load(other, gpt="ab", ann="ab")


def test_a_refused_sheet_leaves_no_run(load, given):
    load("--random", gpt="aba", ann=["a", "b", ""])
    Run.objects.update(name="First")
    with pytest.raises(CommandError, match="not in the sample"):
        given("add_labels", "--corpus=N", "--name=N", "--label=x", "--human=cy", x="aaa", cy="bbb")
    assert Run.objects.get().name == "First"


def test_a_sheet_answers_its_own_corpus_s_questions(given):
    given("import_table", "--name=один", *TEXTS, "--answers=good,bad", x="12")
    given("import_table", "--name=два", *TEXTS, "--answers=good,bad,ugly", x="12")
    given("add_labels", "--corpus=два", "--name=M", "--label=x", x=["ugly", "bad"])
    assert labels("M") == {"i0": "ugly", "i1": "bad"}


def test_codes_read_as_in_an_earlier_table_are_named(load, given):
    load(gpt=["polite", "impolite"], ann="10")
    said = given("add_labels", "--corpus=N", "--name=M", "--label=x", x="11")
    assert "In “x”, read “1” as “polite”." in said


def test_a_text_s_year_and_title_are_covariates(given, nlpgen, tmp_path):
    given("import_table", "--name=N", *TEXTS, Year=["1999"])
    given("import_metadata", "--corpus=N", year=["2001"], title=["Dr"])
    [row] = exported(nlpgen, tmp_path, "export_sentences", "--corpus=N")
    assert (row["Year"], row["title"], Paper.objects.get().year) == ("2001", "Dr", 2001)
