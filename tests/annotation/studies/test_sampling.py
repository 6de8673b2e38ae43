import csv
from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.models import Study
from annotation.studies.sampling import SamplePlan, draw_sample, preview_sample
from pipeline.models import Result
from tests.factories import make_corpus, make_run


@pytest.fixture
def run(db):
    return make_run(make_corpus(papers=6, sentences=60))


def sentences(study, module, **filters):
    return set(study.items.filter(module=module, **filters).values_list("sentence", flat=True))


def test_it_balances_each_module_around_one_cohort(run):
    study = draw_sample("s", run, SamplePlan(size=20))
    cohort = sentences(study, "about_outcome", answer=True)
    assert len(cohort) == 10
    for module in run.scheme.modules:
        answers = Counter(item.answer for item in study.items.filter(module=module.name))
        if module.is_categorical:
            assert answers == {True: 10, False: 10}
            assert cohort <= sentences(study, module.name)
    gated = sentences(study, "is_reporting_clause", answer=True, in_cohort=True) & sentences(
        study, "sentence_embedded", answer=True, in_cohort=True
    )
    assert sentences(study, "get_target_sent") & cohort == gated
    assert len(sentences(study, "get_target_sent")) == 20


def test_items_freeze_the_declared_inputs_answer_and_reasoning(run):
    study = draw_sample("s", run, SamplePlan(size=40))
    extracted = study.items.filter(module="get_target_sent", in_cohort=True, sentence__index__gt=1)[
        0
    ]
    item = study.items.get(module="is_generalised", sentence=extracted.sentence)
    before = item.sentence.paper.sentences.filter(index__lt=item.sentence.index).order_by("index")
    assert item.inputs == {
        "context": " ".join(sentence.text for sentence in list(before)[-2:]),
        "target": extracted.answer,
    }
    assert item.reasoning == "Because of is_generalised-cue."


def test_the_seed_alone_decides_the_sample(run):
    def drawn(**plan):
        return preview_sample(run, SamplePlan(size=20, **plan)).by_module()

    assert drawn() == drawn() != drawn(seed=7)
    assert drawn(modules=["is_vague"]) == {"is_vague": drawn()["is_vague"]}


def test_a_short_stratum_is_taken_whole_and_reported(run, nlpgen, tmp_path):
    said = nlpgen("draw_sample", "--run", "run", "--study", "s", "--output", tmp_path / "s.csv")
    stratum = Study.objects.get().strata.get(module="get_target_sent")
    assert stratum.drawn == stratum.population < stratum.wanted == 200
    assert f"get_target_sent has only {stratum.drawn} of the 200" in said
    rows = list(csv.DictReader((tmp_path / "s.csv").open(encoding="utf-8-sig")))
    assert list(rows[0]) == ["module", "paper", "index"]
    assert len({tuple(row.values()) for row in rows}) == Study.objects.get().items.count()


def test_incomplete_sentences_are_never_drawn(run):
    Result.objects.exclude(sentence__paper__name="p0").update(is_complete=False)
    study = draw_sample("s", run)
    assert set(study.items.values_list("sentence__paper__name", flat=True)) == {"p0"}


def test_a_pilot_can_be_left_out(run):
    pilot = draw_sample("pilot", run, SamplePlan(size=10))
    main = draw_sample("main", run, SamplePlan(leave_out=[pilot]))
    assert not main.items.filter(sentence__in=pilot.items.values("sentence")).exists()


def test_a_random_sample_asks_each_module_where_the_model_was_asked(run):
    study = draw_sample("s", run, SamplePlan(size=30, design="random"))
    assert len(sentences(study, "about_outcome")) == 30
    assert sentences(study, "is_vague") == sentences(study, "about_outcome", answer=True)


def test_people_alone_can_take_whole_papers(db, nlpgen):
    make_corpus()
    nlpgen(
        *("draw_sample", "--corpus", "corpus", "--study", "s"),
        *("--design", "papers", "--size", 2, "--modules", "about_outcome"),
    )
    items = Study.objects.get().items
    assert sorted(Counter(items.values_list("sentence__paper", flat=True)).values()) == [25, 25]
    assert {item.answer for item in items.all()} == {None}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--run", "nope"], "no run “nope”"),
        (["--run", "run", "--size", "0"], "size must be"),
        (["--run", "run", "--size", "1"], "cannot be balanced"),
        (["--run", "run", "--modules", "nope"], "no module “nope”"),
        (["--run", "run", "--output", "/no/such/folder/s.csv"], "folder is missing"),
        (["--corpus", "corpus", "--design", "balanced"], "needs a run"),
    ],
)
def test_a_bad_request_names_its_cause_and_stores_nothing(db, nlpgen, arguments, cause):
    make_run()
    with pytest.raises(CommandError, match=cause):
        nlpgen("draw_sample", "--study", "s", *arguments)
    assert not Study.objects.exists()
