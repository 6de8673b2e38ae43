import json
from fractions import Fraction

import pytest

from annotation.participants.repeating import start_repeat
from annotation.stats.areas import Line, aligned, areas_of
from annotation.stats.kappas import codings_of, groupings_of
from annotation.stats.study import StudyFigures
from annotation.stats.tables import ItemRow, JudgementRow, StudyTables
from pipeline.models import Sentence
from pipeline.schemes.loading import builtin
from tests.factories import batch_of, make_corpus, make_run, make_study, simulate

ZONING = builtin("zoning")
MODEL = "OWN OWN OWN OTHER"
PEOPLE = {("ann", 1): "OWN OWN AIM OTHER", ("bob", 1): "OWN AIM AIM BASIS"}


def coding_of(said, model=MODEL, **more):
    answers = model.split() if model else [None] * 4
    items = [ItemRow("zone", "p", i, a, {"independent": 2}) for i, a in enumerate(answers)]
    judgements = [
        JudgementRow(item.key, "independent", who, None if zone == "?" else zone, round=number)
        for (who, number), zones in said.items()
        for item, zone in zip(items, zones.split(), strict=False)
    ]
    (coding,) = codings_of(StudyFigures(StudyTables(ZONING, ["zone"], items, judgements, **more)))
    return coding


def kappa(observed, expected):
    return pytest.approx(
        float((Fraction(observed) - Fraction(expected)) / (1 - Fraction(expected)))
    )


def test_reproducibility_pools_the_marginals():
    # Of eight labels, three are OWN, three AIM, one OTHER and one BASIS.
    found = coding_of(PEOPLE).reproducibility
    assert (found.value, found.n) == (kappa("2/4", "20/64"), 4)


def test_the_basic_zones_hide_disagreement_within_one():
    basic = coding_of(PEOPLE).groupings["basic"]
    assert basic.reproducibility.value == 1
    assert basic.distribution == {"background": 0, "other": 0.25, "own": 0.75}


def test_each_zone_is_set_against_the_rest():
    found = coding_of(PEOPLE).diagnostics
    assert found["AIM"].value == kappa("3/4", "34/64")
    assert found["BASIS"].value == kappa("3/4", "50/64")
    assert found["TEXTUAL"].value is None


def test_the_model_joins_as_a_third_coder():
    # Pairs agree in 3, 1, 1 and 1 of 3. Of twelve labels: 6 OWN, 3 AIM, 2 OTHER, 1 BASIS.
    assert coding_of(PEOPLE).with_model.value == kappa("6/12", "50/144")
    assert "no run" in coding_of(PEOPLE, model="").with_model.reason


def test_stability_compares_a_person_with_themself_alone():
    coding = coding_of(PEOPLE | {("ann", 2): "OWN AIM AIM ?"})
    assert list(coding.stability) == ["ann"]
    assert (coding.stability["ann"].value, coding.stability["ann"].n) == (kappa("2/3", "1/2"), 3)
    assert coding.reproducibility == coding_of(PEOPLE).reproducibility


def test_excluded_people_enter_no_figure():
    more = {("eve", 1): "AIM AIM AIM AIM", ("eve", 2): "OWN AIM OWN AIM"}
    coding = coding_of(PEOPLE | more, excluded={"eve"})
    assert (coding.stability, coding.reproducibility.value) == ({}, kappa("2/4", "20/64"))


def test_groups_that_overlap_or_leave_answers_out_are_no_coarser_scheme():
    groups = {"a/x": ("OWN",), "a/y": ("AIM",), "b/x": tuple(ZONING.label_names), "b/y": ("AIM",)}
    assert groupings_of(ZONING.model_copy(update={"groups": groups}), ZONING.modules[0]) == {}


@pytest.mark.parametrize(
    ("index", "areas"),
    [
        (3, {"first_10", "first_20"}),
        (4, {"first_20"}),
        (8, set()),
        (35, set()),
        (36, {"last_10"}),
        (38, {"last_10", "last_5"}),
    ],
)
def test_the_edges_of_a_paper_of_forty_sentences(index, areas):
    assert areas_of(Line(index, "results", ""), 40, False) == {"whole", *areas}


def test_only_the_closest_match_of_an_abstract_sentence_is_aligned():
    paper = [
        Line(0, "abstract", "Spelling dates medieval manuscripts."),
        Line(1, "abstract", "Nothing resembles this remark."),
        Line(2, "introduction", "Spelling dates letters well."),
        Line(3, "conclusion", "So spelling dates medieval letters."),
        Line(4, "conclusion", "This ends our paper."),
    ]
    assert aligned(paper) == {3}
    assert aligned(paper[:2]) == aligned(paper[2:]) == set()


def test_a_study_of_whole_papers_is_reported(nlpgen, pi_client):
    corpus = make_corpus(papers=1, sentences=20)
    for index, section in ((0, "abstract"), (15, "conclusion")):
        text = "Spelling dates medieval manuscripts."
        Sentence.objects.filter(index=index).update(section=section, text=text)

    def zone(scheme, sentence, chance):
        return {"zone": "OWN" if sentence.section == "results" else "AIM"}

    run = make_run(corpus, scheme="zoning", answer=zone)
    study = make_study(run, independent="ann bob", design="papers", size=1, seats=2)
    simulate(study, agreement=1)
    start_repeat(study.participants.get(account__username="ann"), [], None)
    again = batch_of("ann", "zone", round=2).assignments.order_by("position")
    assert list(again.values_list("item__sentence__index", flat=True)) == list(range(20))
    simulate(study, agreement=1)

    report = json.loads(nlpgen("report", "--study", "study", "--format", "json"))
    found, areas = (report[key]["zone"]["independent"] for key in ("kappas", "areas"))
    assert found["stability"] == {"ann": {"kappa": 1, "n": 20, "undefined": None}}
    assert {area: part["items"] for area, part in areas.items()} == {
        **{"whole": 20, "abstract": 1, "introduction": 0, "conclusion": 1, "aligned": 1},
        **{"first_20": 4, "first_10": 2, "last_10": 2, "last_5": 1},
    }
    assert areas["first_20"]["distribution"]["AIM"] == 0.25
    assert "Stability of ann" in nlpgen("report", "--study", "study")
    assert pi_client.get(f"/studies/{study.pk}/export/report.json").json() == report
    assert "Stability of ann" in pi_client.get(f"/studies/{study.pk}/figures/reproducibility/").text


def test_yes_no_modules_appear_once_they_are_repeated(pi_client):
    study = make_study(independent="ann", seats=1, modules=["is_vague"])
    simulate(study, agreement=1)
    url = f"/studies/{study.pk}/figures/reproducibility/"
    assert "Nobody has judged a second round" in pi_client.get(url).text
    start_repeat(study.participants.get(), [], None)
    simulate(study, agreement=1)
    assert "Stability of ann" in pi_client.get(url).text
