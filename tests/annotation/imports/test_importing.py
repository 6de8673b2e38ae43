import json

import pytest
from django.core.management import CommandError
from django.utils import timezone

from annotation.models import Exposure, Item, Judgement, Study
from nlpgen_site.models import Account
from tests.factories import make_corpus, make_run, make_study

HEADER = "protocol,module,paper,index,annotator,value"
GOOD = "verification,about_outcome,p0,0,ann,True"


@pytest.fixture
def run(db):
    return make_run(make_corpus(papers=1, sentences=6), answer=lambda *_: {"about_outcome": False})


@pytest.fixture
def bring(nlpgen, tmp_path):
    def imported(*rows, header=HEADER, options=("--run=run",)):
        (tmp_path / "j.csv").write_text("\n".join([header, *rows]))
        return nlpgen("import_judgements", tmp_path / "j.csv", "--study=study", *options)

    return imported


def test_a_table_makes_a_study(run, bring, nlpgen):
    rows = [
        GOOD,
        "verification,about_outcome,p0,0,bob,correct",
        "verification,about_outcome,p0,0,cyd,cannot_judge",
        "Independent,About outcome,p0,1.0,dee,yes",
    ]
    assert "Added 4 judgements" in bring(*rows)
    assert [item.seats for item in Item.objects.order_by("sentence")] == [
        {"verification": 3},
        {"independent": 1},
    ]
    figures = json.loads(nlpgen("report", "--study=study", "--format=json"))["modules"]
    assert figures["about_outcome"]["verification"]["accuracy"] == 1
    assert figures["about_outcome"]["independent"]["accuracy"] == 0
    assert not Judgement.objects.filter(is_blind=True).exists()
    assert Exposure.objects.count() == 3
    assert "Added 0 judgements to “study”. Already there: 4." in bring(*rows)


def test_seats_rounds_and_comments(run, bring):
    header = f"{HEADER},seats,round,comment"
    rows = ["ann,No,3,,'=sum", "ann,Yes,3,2,"]
    bring(*(f"independent,about_outcome,p0,0,{row}" for row in rows), header=header)
    assert Item.objects.get().seats == {"independent": 3}
    judged = Judgement.objects.order_by("assignment__round")
    assert list(judged.values_list("assignment__round", "value", "comment")) == [
        (1, False, "=sum"),
        (2, True, ""),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("blind,about_outcome,p0,1,ann,True", "protocol “blind” is not one of"),
        ("verification,nonsense,p0,1,ann,True", "module “nonsense” is not one of"),
        ("verification,about_outcome,p0,x,ann,True", "index “x” is not a whole number"),
        ("verification,about_outcome,p9,1,ann,True", "“corpus” has no sentence 1 of “p9”"),
        ("verification,is_vague,p0,1,ann,True", "The run “run” has no answer for is_vague"),
        ("independent,about_outcome,p0,1,ann,maybe", "“maybe” is not an answer"),
        ("verification,about_outcome,p0,1,,True", "annotator is empty"),
        ("verification,about_outcome,p0,0,ann,False", "“False” conflicts with what “ann” says"),
    ],
)
def test_one_bad_row_imports_nothing(run, bring, row, cause):
    with pytest.raises(CommandError, match=f"j.csv, row 3: {cause}"):
        bring(GOOD, row)
    assert not Study.objects.exists()
    assert not Account.objects.exists()


def test_files_that_hold_no_judgements(run, bring, nlpgen, tmp_path):
    with pytest.raises(CommandError, match="holds no table or workbook"):
        nlpgen("import_judgements", tmp_path, "--study=study", "--run=run")
    with pytest.raises(CommandError, match="There is no judgement in"):
        bring()
    with pytest.raises(CommandError, match="no column for annotator"):
        bring(GOOD, header=HEADER.replace("annotator", "who"))
    with pytest.raises(CommandError, match="There is no study “study”"):
        bring(GOOD, options=())


def test_a_drawn_study_takes_only_its_own_items_and_seats(run, bring):
    study = make_study(run, design="random", size=2, seats=1, modules=["about_outcome"])
    drawn = list(study.items.values_list("sentence__index", flat=True))
    other = next(index for index in range(6) if index not in drawn)
    bring(f"verification,about_outcome,p0,{drawn[0]},ann,True", options=())
    assert [item.seats for item in study.items.all()] == [{"verification": 1}] * 2
    with pytest.raises(CommandError, match="is not in the sample"):
        bring(f"verification,about_outcome,p0,{other},ann,True", options=())
    with pytest.raises(CommandError, match="no seat for “bob”"):
        bring(f"verification,about_outcome,p0,{drawn[0]},bob,True", options=())
    Study.objects.update(closed_at=timezone.now())
    with pytest.raises(CommandError, match="is closed"):
        bring(f"verification,about_outcome,p0,{drawn[1]},ann,True", options=())


def test_corrections_of_a_choice(db, bring):
    make_run(make_corpus(papers=1, sentences=2), scheme="zoning", answer=lambda *_: {"zone": "OWN"})
    header = f"{HEADER},correction"
    with pytest.raises(CommandError, match="accepted, yet corrected to “AIM”"):
        bring("verification,zone,p0,0,ann,True,AIM", header=header)
    bring(
        "verification,zone,p0,0,ann,False,aim", "verification,zone,p0,1,ann,False,", header=header
    )
    judged = Judgement.objects.order_by("assignment__item__sentence")
    assert list(judged.values_list("value", "correction")) == [(False, "AIM"), (False, None)]


def test_simulated_rows_mark_the_study(run, bring):
    assert "marked as simulated" in bring(f"{GOOD},True", header=f"{HEADER},simulated")
    assert Study.objects.get().is_simulated
