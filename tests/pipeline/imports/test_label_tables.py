import pytest
from django.core.management import CommandError

from pipeline.models import Corpus, Result, Run, Sentence
from tests.factories import make_run, make_study
from tests.papers import read_rows, write

HEADER = "paper,index,section,text,about_outcome,about_outcome_reasoning,is_vague\n"


@pytest.fixture
def take(nlpgen, tmp_path):
    def imported(rows, *options, run="r"):
        path = write(tmp_path / "t.csv", HEADER + rows)
        return nlpgen("import_labels", path, "--corpus", "c", "--run", run, *options)

    return imported


@pytest.fixture
def export(nlpgen, tmp_path):
    def exported(run):
        nlpgen("export_labels", "--run", run, "--output", tmp_path / f"{run}.csv")
        return read_rows(tmp_path / f"{run}.csv")

    return exported


@pytest.mark.parametrize("scheme", ["nlpgenx", "five-dimensions"])
def test_a_run_makes_the_round_trip(nlpgen, export, tmp_path, scheme):
    first = export(make_run(scheme=scheme))
    nlpgen("import_labels", tmp_path / "run.csv", "--corpus=new", "--run=copy", "--scheme", scheme)
    assert len(first) == 100
    assert export("copy") == first


def test_yes_and_no_as_people_write_them(take, export):
    cells = ["TRUE", "y", " Yes", "1", "1.0", "false", "N", "No ", "0"]
    take("".join(f"a,{n},results,Text {n}.,{cell},,\n" for n, cell in enumerate(cells)))
    assert [row["about_outcome"] for row in export("r")] == ["True"] * 5 + ["False"] * 4


def test_the_scheme_decides_what_was_asked(take, export):
    said = take("a,0,results,One.,no,No finding.,yes\na,1,results,Two.,yes,,yes\n")
    found = [(row["about_outcome_reasoning"], row["is_vague"]) for row in export("r")]
    assert found == [("No finding.", ""), ("", "True")]
    assert "Incomplete: 1 sentence" in said


def test_a_bad_value_stores_nothing(take):
    with pytest.raises(CommandError, match=r"t\.csv, row 3: “maybe” is not an answer to about_out"):
        take("a,0,results,One.,no,,\na,1,results,Two.,maybe,,\n")
    assert not Corpus.objects.exists()
    assert not Run.objects.exists()


def test_a_dry_run_stores_nothing(take):
    assert "would add 1 labelled sentence" in take("a,0,results,One.,no,,\n", "--dry-run")
    assert not Corpus.objects.exists()


def test_importing_again_adds_only_what_is_new(take):
    take("a,0,results,One.,no,,\n")
    said = take("a,0,results,One.,no,,\na,1,results,Two.,no,,\n")
    assert "Added 1 labelled sentence (1 new sentence) to “c”. Already there: 1." in said
    take("a,0,results,One.,no,,\n", run="second")
    assert (Sentence.objects.count(), Result.objects.count()) == (2, 3)


@pytest.mark.parametrize(
    ("row", "message"),
    [("a,0,results,Won.,no,,", "different text"), ("a,0,results,One.,yes,,", "other answers")],
)
def test_nothing_stored_is_changed(take, row, message):
    take("a,0,results,One.,no,,\n")
    with pytest.raises(CommandError, match=f"row 3: .*{message}"):
        take(f"b,0,results,New.,no,,\n{row}\n")
    assert Sentence.objects.count() == 1


def test_another_runs_name_is_refused(take):
    make_study()
    with pytest.raises(CommandError, match="already another run called “run”"):
        take("a,0,results,One.,no,,\n", run="run")
