"""Imports of labels that are repeated, interrupted, or still going on."""

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from annotation.imports.importing import study_to_fill
from annotation.models import Study
from annotation.studies.sampling import SamplePlan, Unlabelled, draw_sample, preview_sample
from nlpgen_site.errors import Refusal
from pipeline.corpora.locks import turn_at
from pipeline.imports.labels import import_labels
from pipeline.models import Corpus, Paper, Run, Sentence
from pipeline.runs.transfer.exporting import export_run
from pipeline.runs.transfer.importing import import_run
from pipeline.scheme_store import current_version
from tests.factories import make_corpus, make_run

PLAN = SamplePlan(size=5, design="random")


@pytest.fixture
def take(db, tmp_path):
    def imported(count=1500, at="Storing", then=lambda: None):
        rows = (f"t{number},Text {number}.,no\n" for number in range(count))
        (tmp_path / "t.csv").write_text("paper,text,about_outcome\n" + "".join(rows))

        def progress(done, total=None, note=""):
            if note == at:
                then()

        return import_labels(tmp_path / "t.csv", "c", "r", "nlpgenx", progress=progress).summary

    return imported


def stop():
    raise KeyboardInterrupt


def standing():
    run = Run.objects.get()
    return run.state, run.is_archived, run.done, run.total, run.results.count()


def test_repeating_asks_for_results_many_at_a_time(take):
    take()
    with CaptureQueriesContext(connection) as queries:
        assert take().already_there == 1500
    assert len(queries) < 30


def test_an_interrupted_import_keeps_a_true_count_and_goes_on(take):
    with pytest.raises(KeyboardInterrupt):
        take(then=stop)
    assert standing() == ("paused", False, 667, 667, 667)
    summary = take()
    assert (summary.added, summary.already_there) == (833, 667)
    assert standing() == ("done", False, 1500, 1500, 1500)


@pytest.mark.parametrize("count", [667, 1500])
def test_a_run_whose_removal_was_cut_short_is_mended(take, count):
    with pytest.raises(KeyboardInterrupt):
        take(then=stop)
    Run.objects.update(state="cancelled", is_archived=True, done=9999)
    take(count)
    assert standing() == ("done", False, count, count, count)


def test_an_import_that_loses_its_database_keeps_what_it_stored(take):
    def go_away():
        raise OperationalError("the connection is closed")

    with pytest.raises(OperationalError):
        take(then=go_away)
    assert standing() == ("paused", False, 667, 667, 667)
    assert take().added == 833


def test_a_stop_is_a_stop_even_if_tidying_up_fails(take):
    def stop_untidily():
        try:
            stop()
        finally:
            raise RuntimeError

    with pytest.raises(KeyboardInterrupt):
        take(then=stop_untidily)
    assert standing() == ("paused", False, 667, 667, 667)


def test_a_fault_leaves_nothing(take):
    with pytest.raises(ZeroDivisionError):
        take(then=lambda: 1 / 0)
    assert not Run.objects.exists()
    assert not Corpus.objects.exists()


def test_no_study_is_made_until_the_import_has_finished(take, pi_client):
    with pytest.raises(KeyboardInterrupt):
        take(then=stop)
    run = Run.objects.get()
    with pytest.raises(Refusal, match=r"“r” yet\. The import of these labels has not finished"):
        draw_sample("s", run, PLAN)
    with pytest.raises(Refusal, match="has not finished"):
        study_to_fill("s", run)
    form = {"design": "random", "size": 5, "seats": 1, "seed": 1, "modules": "about_outcome"}
    preview = pi_client.post(f"/studies/new/?run={run.pk}", form, headers={"HX-Request": "true"})
    assert "has not finished" in preview.text
    take()
    assert draw_sample("s", run, PLAN).strata.first().population == 1500


def test_a_run_archive_that_is_still_coming_in_is_not_drawn_from(db, tmp_path):
    export_run(make_run(), tmp_path / "run.zip")

    def progress(done, total=None, note=""):
        if note == "Storing the corpus" and done:
            draw_sample("s", Run.objects.get(name="copy"), PLAN)

    with pytest.raises(Refusal, match="Its import has not finished"):
        import_run(tmp_path / "run.zip", "other", "copy", progress=progress)


def test_a_study_drawn_while_more_labels_are_checked_keeps_them_out(take):
    take(10)
    with pytest.raises(Refusal, match="A study uses the run “r”"):
        take(
            20,
            at="Comparing with the corpus",
            then=lambda: Study.objects.exists() or draw_sample("s", Run.objects.get(), PLAN),
        )
    assert standing() == ("done", False, 10, 10, 10)


def test_a_corpus_that_is_growing(db):
    source = Unlabelled(make_corpus(papers=1, sentences=3), current_version("zoning"))
    with turn_at("corpus"), pytest.raises(Refusal, match="is being imported or changed"):
        preview_sample(source, PLAN)


def test_a_paper_that_arrives_during_a_draw_is_counted(db):
    run = make_run(make_corpus(papers=1, sentences=3), scheme="zoning")

    def add_a_paper(execute, sql, *rest):
        if "pipeline_result" in sql and Paper.objects.count() == 1:
            paper = Paper.objects.create(corpus=run.corpus, name="late", outline=[[]])
            late = Sentence.objects.create(paper=paper, index=0, section="results", text="Late.")
            run.results.create(sentence=late, signature="0", is_complete=True)
        return execute(sql, *rest)

    with connection.execute_wrapper(add_a_paper):
        [stratum] = preview_sample(run, PLAN).strata
    assert (Paper.objects.count(), stratum.population) == (2, 4)
