import pytest
from django.core.management import CommandError

from pipeline.models import Corpus, Paper
from tests.papers import write


@pytest.fixture
def add(nlpgen, tmp_path):
    corpus = Corpus.objects.create(name="c")
    for name in ("007", "ARR/12", "COLING/12", "ARR/52"):
        Paper.objects.create(corpus=corpus, name=name, venue="Old")

    def imported(table, *options):
        return nlpgen("import_metadata", write(tmp_path / "m.csv", table), "--corpus=c", *options)

    return imported


def details(name):
    return Paper.objects.values_list("venue", "year", "track", "citations").get(name=name)


def test_details_are_added_and_strangers_named(add):
    said = add(
        "Paper;Venue;Year;Track;Citations\n007.pdf;ACL;2017.0;Syntax;1,234\n52;;2016;;0\n"
        "12;ACL;;;\nabsent;ACL;;;NA\n"
    )
    assert details("007") == ("ACL", 2017, "Syntax", 1234)
    assert details("ARR/52") == ("Old", 2016, "", 0)
    assert details("ARR/12") == ("Old", None, "", None)
    assert "Updated 2 papers. Not in the corpus: 2." in said
    assert "absent" in said


def test_a_dry_run_changes_nothing(add):
    assert "would update 1 paper" in add("paper,venue\n007,ACL", "--dry-run")
    assert details("007")[0] == "Old"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ARR/12,ACL,17", "m.csv, row 3: year “17” is not a year"),
        ("007,EMNLP,2017", "row 3: venue is “EMNLP”, but an earlier row"),
    ],
)
def test_a_bad_value_stores_nothing(add, row, message):
    with pytest.raises(CommandError, match=message):
        add(f"paper,venue,year\n007,ACL,2017\n{row}")
    assert details("007") == ("Old", None, "", None)
