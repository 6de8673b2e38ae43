import csv
import io
import json
import zipfile

import pytest
from openpyxl import load_workbook

from annotation.demo.removing import remove_demo
from annotation.models import Judgement
from annotation.onboarding.catch_trials import switch_catch_trials, withdraw_trial
from annotation.onboarding.consent import DISCLOSURE, DISCLOSURE_OF_CHECKS, publish_consent
from annotation.onboarding.written_trials import write_trial
from annotation.participants.crowd.joining import begin_preview
from annotation.participants.record import tallies
from annotation.reports.cache import current_figures
from annotation.studies.assigning import assign
from annotation.studies.blindness import waiting_on
from annotation.studies.cells import field_column
from annotation.studies.closing import delete_study
from annotation.studies.sampling import SamplePlan, Unlabelled, draw_sample
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.deleting import delete_corpus
from pipeline.models import Corpus, Sentence
from pipeline.scheme_store import current_version
from tests.crowds import finish, joined, opened, worker_of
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
from tests.pairs import pair_study
from tests.whole.crawling import crawl

TRIALS, MODULE = "training/catch-trials/", "about_outcome"


@pytest.fixture
def pages(pages_of):
    """Every sentence is sampled, so that no trial could be found."""
    run = make_run(make_corpus(papers=2, sentences=4))
    return pages_of(make_study(run, design="random", size=8, seats=1, modules=[MODULE]))


def write(pages, kind, sentence, **typed):
    typed = {"sentence": sentence, "answer": "Yes", "explanation": "It reports one.", **typed}
    return pages.post(f"{TRIALS}{kind}/{MODULE}/", **typed).text


def switch_on(pages):
    pages.post("training/", text="We keep your answers.")
    pages.post(f"{TRIALS}disclose/")
    pages.post(f"{TRIALS}switch/", on="")
    pages.study.refresh_from_db()
    assert pages.study.uses_catch_trials


def with_both_kinds(pages):
    write(pages, "write", "Section 2 describes the data.")
    write(pages, "check", "Our model beats every baseline.")
    switch_on(pages)
    assign(pages.study, "verification", accounts("vera"))
    assign(pages.study, "independent", accounts("ines"))
    return [
        batch_of(name, MODULE).assignments.get(item__is_catch=True) for name in ("vera", "ines")
    ]


def test_each_kind_goes_to_its_own_protocol_and_is_marked(pages):
    trial, check = with_both_kinds(pages)
    assert (trial.item.answer, trial.item.reasoning) == (True, "It reports one.")
    assert (check.item.answer, check.item.known_answer) == (None, True)
    judge(trial, True)
    judge(check, True)
    assert [tallies(seat.batch.participant)[0].catches for seat in (trial, check)] == [
        [False],
        [True],
    ]
    page = pages.get(TRIALS).text
    assert "caught by 0 of 1" in page
    assert "passed by 1 of 1" in page


def test_a_blind_annotator_is_sent_nothing_that_marks_a_check(pages, sync):
    _, check = with_both_kinds(pages)
    check.batch.participant.acceptances.create(consent=pages.study.consent_texts.get(version=2))
    items = sync(check.batch).json()["items"]
    assert len(items) == 9
    assert len({tuple(item) for item in items}) == 1


def test_neither_enters_a_figure_or_the_corpus(pages, nlpgen, report_of, pi_client, tmp_path):
    with_both_kinds(pages)
    simulate(pages.study)
    for _ in crawl(pi_client, pages.url):
        pass
    nlpgen("export_study", "--study", "study", "--output", tmp_path / "set.zip")
    nlpgen("verify_export", tmp_path / "set.zip")
    with zipfile.ZipFile(tmp_path / "set.zip") as archive:
        rows = csv.DictReader(io.StringIO(archive.read("uncounted.csv").decode("utf-8-sig")))
        assert {row["left_out_as"] for row in rows} == {"catch trial", "attention check"}
    before = json.loads(report_of(pages.study))
    for trial in pages.study.items.filter(is_catch=True):
        pages.post(f"{TRIALS}{trial.pk}/withdraw/")
    assert json.loads(report_of(pages.study)) == before
    assert Sentence.objects.filter(paper__corpus=pages.study.corpus).count() == 8
    assert "Written trials" not in pi_client.get("/corpora/").text + nlpgen("corpus", "list")


def test_a_workbook_with_a_check_comes_back(pages, nlpgen, tmp_path):
    _, check = with_both_kinds(pages)
    nlpgen("export_workbooks", "--study", "study", "--output", tmp_path)
    [path] = tmp_path.rglob("*ines*.xlsx")
    workbook = load_workbook(path)
    for row in workbook["Items"].iter_rows(min_row=2):
        row[-2].value = "No"
    workbook.save(path)
    nlpgen("import_judgements", path, "--study", "study")
    assert Judgement.objects.get(assignment=check).value is False


def test_a_text_in_the_study_and_an_undisclosed_kind_are_refused(pages):
    assert "already in the study" in write(pages, "write", "we show that claim 0-1 holds")
    switch_on(pages)
    assert "first add this to the consent text" in write(pages, "check", "We win.")
    assert Corpus.objects.count() == 1
    write(pages, "write", "We win.")
    assert "already in the study" in write(pages, "write", "We win!")
    delete_study(pages.study, None)
    assert Corpus.objects.count() == 1


def test_a_crowd_with_no_model_gets_checks_on_top_of_its_share(pages_of, nlpgen):
    source = Unlabelled(make_corpus(), current_version("nlpgenx"))
    study = draw_sample("study", source, SamplePlan(size=4, design="random", modules=[MODULE]))
    pages = pages_of(study)
    assert "only attention checks" in write(pages, "write", "We win.")
    write(pages, "check", "We win.")
    switch_on(pages)
    crowd = opened(study, "independent", items=3)
    client, worker = joined(crowd, "w"), worker_of(crowd, "w")
    worker.participant.acceptances.create(consent=study.consent_texts.get(version=2))
    finish(client, worker, False)
    [found] = json.loads(nlpgen("crowd", "--study", "study", "--format", "json"))["participants"]
    assert (found["seats"], found["answered"], found["caught"]) == (3, 3, 0)


def test_a_check_is_no_part_of_the_order_effect(db, report_of):
    rows = [(f"Prompt {n}?", f"Alpha {n}.", f"Beta {n}.") for n in range(6)]
    study = pair_study(rows, seats=1, independent="ian")
    module = study.scheme.module("better")
    fields = {field_column(field.name): field.name for field in study.scheme.fields_read(module)}
    publish_consent(study, DISCLOSURE_OF_CHECKS, None)
    check = write_trial(study, module, "independent", {**fields, "answer": "1"}, None)
    switch_catch_trials(study, True, None)
    for seat in batch_of("ian", "better").assignments.all():
        judge(seat, "1")
    assert current_figures(study).order["better"].first_chosen.n == 6
    before = report_of(study)
    withdraw_trial(check, None)
    assert report_of(study) == before


def test_a_worker_gets_no_trial_whose_text_they_hold_in_another_study(db):
    run = make_run(make_corpus(papers=2, sentences=4))
    blind = make_study(run, "blind", design="random", size=8, seats=1, modules=[MODULE])
    study = make_study(run, design="random", size=4, seats=1, modules=[MODULE])
    confirm_trials(study, MODULE, 4)
    publish_consent(study, DISCLOSURE, None)
    switch_catch_trials(study, True, None)
    sampled = study.items.filter(is_catch=False).values("sentence")
    blind.items.filter(sentence__in=sampled).delete()
    joined(opened(blind, "independent", items=3), "w")
    joined(crowd := opened(study), "w")
    batch = worker_of(crowd, "w").participant.batches.get()
    assert (batch.size, waiting_on(batch)) == (5, [])


def test_removing_the_demo_takes_its_written_trials_and_its_crowds_ids(pages):
    Corpus.objects.update(is_demo=True)
    write(pages, "write", "We win.")
    joined(crowd := opened(pages.study), "w")
    begin_preview(crowd)
    remove_demo(None)
    assert not Corpus.objects.exists()
    left = Account.objects.filter(is_crowd=True).values_list("crowd_id", "is_active")
    assert set(left) == {(None, False)}


def test_written_trials_are_no_part_of_the_sample_and_go_only_with_their_study(pages):
    write(pages, "write", "Section 2 describes the data.")
    pages.study.refresh_from_db()

    assert ">8 items</a> is drawn" in pages.get("").text
    with pytest.raises(Refusal, match="holds the catch trials"):
        delete_corpus(pages.study.written_trials, None)
