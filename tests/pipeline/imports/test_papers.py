import json

import pytest
from django.core.management import CommandError

from pipeline.corpora.passages import passages_of_papers
from pipeline.models import Corpus, Paper, Sentence
from tests.papers import LOSSY, OWLS, read_rows, tei, write, write_rows

HEADER = ["paper", "index", "section", "text"]


@pytest.fixture
def take(nlpgen):
    def imported(*arguments, corpus="c"):
        return json.loads(nlpgen("import_papers", *arguments, "--corpus", corpus, "--format=json"))

    return imported


@pytest.fixture
def folder(tmp_path):
    for name, content in {"owls.tei.xml": OWLS, "lossy.xml": LOSSY, "cut.xml": OWLS[:90]}.items():
        write(tmp_path / "in" / name, content)
    return tmp_path / "in"


def test_a_bad_file_is_reported_and_the_rest_go_in(take, folder):
    summary = take(folder)
    assert (summary["added"], summary["new_sentences"]) == (2, 7)
    assert summary["refused"][0].startswith("in/cut.xml: its XML is not well-formed")
    assert summary["quarantined"] == [
        "lossy: The extracted Introduction lacks 4 of the file's 7 tokens, "
        "starting with “Some words go astray”."
    ]
    found = passages_of_papers([Paper.objects.get(name="owls").pk])
    assert [(p.index, p.section, p.context, p.text) for p in found] == [
        (0, "abstract", "", "Owls hunt at night."),
        (1, "introduction", "", "Owls are birds."),
        (2, "introduction", "Owls are birds.", "They are quiet."),
        (3, "other", "", "We watched ten owls."),
        (4, "conclusion", "", "Owls hear well."),
    ]
    with pytest.raises(CommandError, match="Some of the input was refused"):
        take(folder, "--strict")


def test_importing_again_adds_nothing(take, folder):
    take(folder)
    again = take(folder)
    assert (again["added"], again["already_there"], Sentence.objects.count()) == (0, 2, 7)


def test_a_dry_run_tells_the_same_and_stores_nothing(take, folder):
    tried = take(folder, folder, "--dry-run")
    assert not Corpus.objects.exists()
    assert tried | {"is_dry_run": False} == take(folder, folder)


@pytest.mark.parametrize("changed", [OWLS.replace("ten", "nine"), tei()], ids=["other", "shorter"])
def test_a_known_paper_with_other_text_is_reported(take, tmp_path, changed):
    take(write(tmp_path / "owls.xml", OWLS))
    with pytest.raises(CommandError, match="“owls” is already in the corpus with different text"):
        take(write(tmp_path / "owls.xml", changed))
    assert Sentence.objects.get(index=3).text == "We watched ten owls."


def test_doubtful_papers_get_a_note(take, tmp_path):
    write(tmp_path / "bare.txt", "Owls hunt.")
    write(tmp_path / "copy.txt", "Owls hunt.")
    write(tmp_path / "long.xml", tei(abstract="Owls hunt. " * 50))
    write(tmp_path / "methods.md", "## Methods\n\nWe listened.")
    notes = "\n".join(take(tmp_path)["notes"])
    assert "“bare” has no headings" in notes
    assert "“copy” has the same text as “bare”" in notes
    assert "“long” has an abstract of 50 sentences" in notes
    assert "“methods” has no heading with a section keyword" in notes


def test_a_sentence_table_makes_the_round_trip(take, nlpgen, tmp_path):
    rows = [
        ["007", "9.0", "5 Results", "NA"],
        ["007", 2, "Other ", "=1+1"],
        ["2020.10", 0, "", "x"],
    ]
    take(write_rows(tmp_path / "in.csv", [HEADER, *rows]))
    nlpgen("export_sentences", "--corpus", "c", "--output", out := tmp_path / "out.csv")
    assert [list(row.values()) for row in read_rows(out)] == [
        ["007", "2", "other", "'=1+1"],
        ["007", "9", "results", "NA"],
        ["2020.10", "0", "other", "x"],
    ]
    assert take(out)["already_there"] == 2


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (["b", "x", "results", "Two."], "t.csv, row 3: index “x” is not a whole number"),
        (["b", 0, "results", ""], "t.csv, row 3: text is empty"),
        (["a", 0, "results", "Two."], "row 3: sentence 0 of “a” is also in row 2"),
        (["a", 0, "abstract", "One."], "row 3: sentence 0 of “a” is also in row 2"),
    ],
)
def test_a_bad_row_stores_nothing(take, tmp_path, bad, message):
    with pytest.raises(CommandError, match=message):
        take(write_rows(tmp_path / "t.csv", [HEADER, ["a", 0, "results", "One."], bad]))
    assert not Corpus.objects.exists()


def test_lone_texts_under_another_heading(take, tmp_path):
    take(write(tmp_path / "t.csv", "Claim\nOne, two.\nThree.\n"), "--column", "text=Claim")
    assert list(Sentence.objects.order_by("pk").values_list("index", "text")) == [
        (0, "One, two."),
        (0, "Three."),
    ]


def test_columns_passed_over_are_named(take, tmp_path):
    path = write(tmp_path / "t.csv", "paper,index,section,text,Notes\na,0,other,One.,Check\n")
    assert take(path)["notes"] == ["Columns of t.csv that were not read: “Notes”."]


def test_every_sample_format_goes_in(take, shared):
    kinds = ("acl-xml", "itg", "jats", "s2orc")
    summary = take(*(shared / "data/papers" / kind for kind in kinds))
    assert (summary["added"], summary["refused"], summary["quarantined"]) == (24, [], [])
