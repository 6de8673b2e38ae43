from collections import Counter

import pandas as pd
import pytest
from django.core.management import CommandError

from annotation.conclusions.estimating import estimate
from annotation.conclusions.growing import grow_sample, plan_growth
from annotation.conclusions.seating import seat_as_before
from annotation.models import Assignment, Exposure, Judgement
from annotation.onboarding.practice import Drafter, add_practice
from annotation.participants.repeating import start_repeat
from annotation.stats.conclusions.query import Query
from annotation.studies.assigning import assign
from annotation.studies.batches import hand_in, reopen
from annotation.studies.blindness import waiting_on
from annotation.studies.cells import field_column
from annotation.studies.closing import close_study
from annotation.studies.workload import effort_for
from nlpgen_site.errors import Refusal
from pipeline.runs.results import store_results
from pipeline.schemes.voting import Pass, vote
from tests.factories import (
    accounts,
    batch_of,
    confirm_trials,
    judge,
    make_corpus,
    make_run,
    make_study,
    simulate,
)


def margin(found):
    return max(row["high"] - row["low"] for row in found["shares"]) / 2


def grow(study, question="", **amount):
    return grow_sample(study, plan_growth(study, question, **amount))


@pytest.mark.parametrize("design", ["efficient", "balanced", "random"])
def test_growing_reaches_about_the_margin(audit, design):
    audit.load().draw(design, 120).judge()
    now, first = margin(audit.estimate()), audit.drawn

    planned = audit.grow("--margin", 0.04, "--dry-run", "--output", audit.folder / "planned.csv")
    assert f"±{100 * now:.1f} points now" in planned
    assert audit.drawn == first
    audit.grow("--margin", 0.04, "--output", audit.folder / "new.csv")

    new = pd.read_csv(audit.folder / "new.csv")
    assert new.equals(pd.read_csv(audit.folder / "planned.csv"))
    assert set(new["paper"]) == audit.drawn - first
    assert "once the items already drawn are judged" in audit.grow("--margin", 0.04)
    assert audit.study.waves.get().items == len(new)
    assert margin(audit.judge().estimate()) == pytest.approx(0.04, abs=0.006)


def test_a_sample_of_papers_grows_by_whole_papers(db):
    study = make_study(make_run(make_corpus(papers=8), scheme="zoning"), design="papers", size=2)

    grow(study, add=30)

    drawn = Counter(study.items.values_list("sentence__paper", flat=True))
    assert list(drawn.values()) == [25] * 4


def test_new_items_go_where_the_model_errs(audit):
    audit.load().draw("balanced", 100).judge().grow("--add", 100)

    added = {cell["cell"]: cell["added"] for cell in audit.study.waves.get().cells}
    assert sum(added.values()) == 100
    assert added["the model said “kind”"] > 85


def test_it_stops_at_the_whole_corpus(audit):
    audit.load().draw(size=880).judge()

    assert "Added 20 items" in audit.grow("--add", 500)
    assert margin(audit.judge().estimate()) == 0
    with pytest.raises(CommandError, match="already in the sample"):
        audit.grow("--add", 1)


@pytest.mark.parametrize("options", [["--add", 0], ["--margin", 3.5], ["--margin", "nan"]])
def test_an_impossible_amount_is_refused(audit, options):
    with pytest.raises(CommandError, match=r"must be from 1|is a proportion"):
        audit.load().draw().grow(*options)


def test_a_plan_is_stored_once_and_never_in_a_closed_study(db):
    study = make_study()
    planned = plan_growth(study, "is_vague", add=3)
    grow_sample(study, planned)

    with pytest.raises(Refusal, match="changed a moment ago"):
        grow_sample(study, planned)
    planned = plan_growth(study, "is_vague", add=3)
    close_study(study, None)
    with pytest.raises(Refusal, match="closed"):
        grow_sample(study, planned)
    assert study.items.filter(module="is_vague").count() == 13


def test_pilots_and_catch_trials_are_never_drawn(db):
    run = make_run()
    pilot = make_study(run, "pilot", modules=["about_outcome"])
    study = make_study(run, modules=["about_outcome"], leave_out=[pilot])
    confirm_trials(study, "about_outcome", 3)
    barred = {*pilot.items.values_list("sentence"), *study.items.values_list("sentence")}

    new = grow(study, add=1000)

    assert len(new) == 100 - len(barred)
    assert not barred & {(item.sentence_id,) for item in new}


def test_the_final_label_grows_the_cohort_and_a_module_does_not(db):
    run = make_run(make_corpus(papers=10, sentences=40))
    study = make_study(run, design="efficient", size=20, seats=1, verification="vera")
    assert "No sentence was drawn for the whole tree" in " ".join(estimate(study, Query()).notes)

    grow(study, "final_label", add=60)
    grow(study, "quantified", add=15)
    seat_as_before(study)
    simulate(study)

    found = estimate(study, Query()).conclusion
    assert found.judged == 60
    assert sum(row["estimate"] for row in found.parts["shares"]) == pytest.approx(1)
    for module in run.scheme.tree_modules:
        assert study.items.filter(module=module.name, in_cohort=True).count() == 60


def test_handed_in_answers_stay_fixed_until_the_pi_reopens(db, sync):
    study = make_study(modules=["is_vague"], seats=1, independent="ada")
    simulate(study)
    before = set(Judgement.objects.values_list("pk", "assignment__position", "is_current"))

    grow(study, add=4)
    assert seat_as_before(study).seats == 4

    batch = batch_of("ada", "is_vague")
    assert (batch.size, batch.answered, batch.handed_in_at, batch.was_reopened) == (
        14,
        10,
        None,
        False,
    )
    old = batch.assignments.get(position=0)
    change = {"id": "a", "key": old.key, "revision": 2, "value": not old.judgements.get().value}
    reply = sync(batch, answers=[change]).json()
    assert "handed this answer in" in reply["receipts"]["a"]["error"]
    assert reply["upcoming"] == [10, 11, 12, 13]
    assert set(Judgement.objects.values_list("pk", "assignment__position", "is_current")) == before
    for seat in batch.assignments.filter(is_answered=False):
        judge(seat, True)
    hand_in(batch)
    reopen(batch, None)
    assert sync(batch, answers=[change]).json()["receipts"]["a"] == {}


def test_nobody_gets_a_new_item_blind_whose_answer_they_have_seen(db):
    modules = ["is_vague", "contains_hedging"]
    study = make_study(modules=modules, size=30, seats=1, independent="ada", verification="ada")
    simulate(study)
    seen = set(Exposure.objects.values_list("fingerprint", flat=True))

    new = grow(study, "is_vague", add=1000)
    seated = seat_as_before(study)

    spoiled = sum(item.fingerprint in seen for item in new)
    assert 0 < spoiled == seated.empty < len(new)
    blind = Assignment.objects.filter(protocol="independent", is_answered=False)
    assert not seen & set(blind.values_list("item__fingerprint", flat=True))
    assert waiting_on(batch_of("ada", "is_vague", "verification"))


def test_passes_that_differ_make_a_band(db):
    run = make_run()
    run.engine = "llm"
    run.save()
    module, ids = run.scheme.modules[0], list(run.results.values_list("sentence", flat=True))
    passes = {pk: [False, pk in ids[:30], False] for pk in ids}
    store_results(
        run, {pk: {module.name: vote(module, list(map(Pass, p)))} for pk, p in passes.items()}
    )

    study = make_study(run, design="efficient", size=20)

    assert list(study.strata.order_by("band").values_list("population", "drawn")) == [
        (30, 6),
        (70, 14),
    ]


def test_new_items_have_as_many_seats_as_the_others(db):
    study = make_study(modules=["is_vague"], seats=3)
    assign(study, "independent", accounts("ada"), seats=1)
    simulate(study)

    new = grow(study, add=4)

    assert effort_for(study, {"is_vague": len(new)}).judgements == 4
    assert "10 of 14 seats are filled" in estimate(study, Query()).marks
    assert seat_as_before(study).empty == 0
    simulate(study)
    assert estimate(study, Query()).conclusion.judged == 14


def test_rows_imported_after_growing_are_counted_once(audit, nlpgen):
    def bring(rows, *options):
        given = pd.DataFrame({"paper": rows["id"], "value": rows["truth"]})
        given = given.assign(protocol="independent", module="label", index=0, annotator="ada")
        given.to_csv(file := audit.folder / "given.csv", index=False)
        nlpgen("import_judgements", file, "--study", "posts", *options)

    audit.load()
    bring(audit.table[:50], "--run", "posts")
    audit.grow("--add", 30)
    seat_as_before(audit.study)
    bring(audit.table[audit.table["id"].isin(audit.drawn)])
    bring(audit.table[~audit.table["id"].isin(audit.drawn)][:10])

    assert sum(audit.study.strata.values_list("drawn", flat=True)) == 60
    assert audit.estimate()["judged"] == 90


@pytest.mark.parametrize("texts", [[], ["--text", "thread"]])
def test_a_text_that_people_practise_on_is_never_drawn(audit, texts):
    study = audit.load(*texts).draw(size=880).study
    row = audit.table[~audit.table["id"].isin(audit.drawn)].iloc[0]
    typed = {"sentence": row["text"].upper(), "answer": "kind", "explanation": "It is."}
    typed |= {field_column(name): row[name].upper() for name in ("text", "thread")}
    add_practice(study, [Drafter(study).draft_typed(study.scheme.modules[0], typed)], None)

    assert len(grow(study, add=20)) == 19
    assert row["id"] not in audit.drawn


def test_a_second_round_keeps_the_first_answers_hidden(db):
    study = make_study(modules=["is_vague"], seats=1, independent="ada")
    simulate(study)
    start_repeat(study.participants.get(), (), None)
    grow(study, add=4)

    assert "ada" in str(seat_as_before(study))
    with pytest.raises(Refusal, match="handed in the second round: ada"):
        assign(study, "independent", accounts("ada"))
    assert batch_of("ada", "is_vague", round=1).handed_in_at
    simulate(study)
    assert seat_as_before(study).seats == 4
