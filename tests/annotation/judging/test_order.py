import json
import random
from zipfile import ZipFile

import pytest
from django.urls import reverse
from scipy.stats import binomtest

from annotation.models import Assignment, Judgement
from annotation.stats.order import order_effects
from annotation.stats.tables import JudgementRow, StudyTables
from nlpgen_site.errors import Refusal
from tests.annotation.imports.test_workbooks import Book
from tests.annotation.judging.test_sync import Desk
from tests.factories import batch_of, judge
from tests.pairs import pair_scheme, pair_study

ROWS = [(f"Prompt {n // 2}?", f"Alpha {n}.", f"Beta {n}.") for n in range(40)]


@pytest.fixture
def study(db):
    return pair_study(ROWS, seats=1, independent="ian", verification="vera")


@pytest.fixture
def desk(study, client_of):
    def open_desk(name):
        batch = batch_of(name, "better")
        return Desk(client_of(batch.participant.account), batch)

    return open_desk


def place_of_alpha(item):
    return "1" if item["inputs"][1]["text"].startswith("Alpha") else "2"


def stored(field):
    return set(Judgement.objects.filter(is_current=True).values_list(field, flat=True))


def test_whoever_always_prefers_one_text_is_stored_so_in_either_order(desk):
    ian = desk("ian")
    while items := ian.sync()["items"]:
        for item in items:
            assert ian.answer(item, place_of_alpha(item)) == {}
    assert (stored("value"), stored("is_swapped")) == ({"1"}, {False, True})


def test_a_swapped_seat_hears_of_its_answer_in_its_own_order(desk):
    Assignment.objects.filter(protocol="independent").update(is_swapped=True)
    ian = desk("ian")
    item = ian.first()
    assert "swapped" not in str(item).lower()
    ian.answer(item, "1")
    assert ian.sync(want=[0])["items"][0]["verdict"]["value"] == "1"
    assert ian.answer(item, "2", id="late")["verdict"]["value"] == "1"
    assert ian.client.get(f"{ian.url}review/").context["rows"][0]["answer"] == "1"
    assert stored("value") == {"2"}
    assert ian.answer(item, "tie", revision=2, replaces={"value": "1"}) == {}
    assert stored("value") == {"tie"}


def test_a_verifier_gets_the_models_order(desk):
    assert {place_of_alpha(item) for item in desk("vera").sync()["items"]} == {"1"}
    assert not Assignment.objects.filter(protocol="verification", is_swapped__isnull=False)


def test_a_comparison_that_names_no_answers_keeps_one_order(db):
    pair_study(
        scheme=pair_scheme(compares={"fields": ["response1", "response2"]}),
        seats=1,
        independent="ian",
    )
    assert {seat.is_swapped for seat in Assignment.objects.all()} == {None}


def test_a_workbook_has_the_seats_order(study, nlpgen, tmp_path):
    seat = batch_of("ian", "better").assignments.filter(is_swapped=True).first()
    judge(seat, "1")
    nlpgen("export_workbooks", "--study=study", "--output", tmp_path)
    book = Book(next(tmp_path.glob("ian*")))
    assert book.column("Your answer")[seat.position] == "2"
    firsts = [row[2].value for row in book.sheet.iter_rows(min_row=2)]
    book.fill(["1" if text.startswith("Alpha") else "2" for text in firsts])
    nlpgen("import_judgements", book.path, "--study=study")
    assert (stored("value"), stored("is_swapped")) == ({"1"}, {False, True})
    assert Judgement.objects.count() == len(ROWS)


def test_always_pressing_the_first_is_reported_exported_and_checked(
    study, desk, report_of, nlpgen, pi_client, tmp_path
):
    desk("ian").finish("1")
    report = json.loads(report_of(study))
    order = report["order"]["better"]
    assert (order["first_chosen"], order["when_first"], order["when_second"]) == (1, 1, 0)
    assert order["binomial_p"] == pytest.approx(2 / 2**40)
    assert "order" in [warning["kind"] for warning in report["warnings"]]
    page = pi_client.get(reverse("module_figures", args=[study.pk, "better"]))
    assert "Did the order matter?" in page.text
    nlpgen("export_study", "--study=study", "--output", tmp_path / "set.zip")
    nlpgen("verify_export", tmp_path / "set.zip")
    with ZipFile(tmp_path / "set.zip") as files:
        assert "chose the one shown first" in files.read("methods.md").decode()
        table = files.extract("judgements.csv", tmp_path)
    nlpgen("import_judgements", table, "--study=again", "--run=run")
    again = nlpgen("report", "--study=again", "--format", "json")
    assert json.loads(again)["order"]["better"] | {"annotators": {}} == order | {"annotators": {}}


def test_a_table_without_an_order_is_not_given_its_seats(study, nlpgen, report_of, tmp_path):
    rows = [f"independent,better,pair-{n},0,ian,1" for n in range(len(ROWS))]
    path = tmp_path / "said.csv"
    path.write_text("\n".join(["protocol,module,paper,index,annotator,value", *rows]))
    nlpgen("import_judgements", path, "--study=study")
    assert (stored("value"), stored("is_swapped")) == ({"1"}, {None})
    order = json.loads(report_of(study))["order"]["better"]
    assert (order["first_chosen"], order["unrecorded"]) == (None, len(ROWS))


@pytest.mark.parametrize("seed", range(20))
def test_the_figures_match_scipys_binomial_test(seed):
    chance, said, places = random.Random(seed), [], []
    for number in range(chance.randint(5, 400)):
        place = chance.choices(["left", "right", "tie"], [1 + seed / 20, 1, 0.3])[0]
        is_swapped = chance.random() < 0.5
        left, right = ("2", "1") if is_swapped else ("1", "2")
        value = {"left": left, "right": right, "tie": "tie"}[place]
        key = "better", str(number), 0
        said.append(JudgementRow(key, "independent", "ann", value, is_swapped=is_swapped))
        said.append(JudgementRow(key, "independent", "out", "1", is_swapped=False))
        said.append(JudgementRow(key, "independent", "ann", "1", round=2, is_swapped=False))
        places.append(place)
    tables = StudyTables(pair_scheme(), ["better"], [], said, excluded={"out"})
    found = order_effects(tables)["better"]
    test = binomtest(places.count("left"), len(places) - places.count("tie"))
    assert found.first_chosen.value == pytest.approx(test.statistic)
    assert found.first_chosen.interval == pytest.approx(test.proportion_ci(method="wilson"))
    assert found.p_value == pytest.approx(test.pvalue)
    assert found.neither == places.count("tie")


def test_pairs_are_not_judged_as_whole_papers_which_would_show_the_table_s_order(db):
    with pytest.raises(Refusal, match="texts that stand alone"):
        pair_study(design="papers")
