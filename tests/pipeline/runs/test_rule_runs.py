import pytest
from django.core.management import CommandError

from pipeline.models import Paper, Run, Sentence
from pipeline.runs.creating import create_run
from pipeline.runs.dispatch import take_turn, waiting_runs
from pipeline.runs.results import completed, votes_of
from tests.factories import make_corpus

LINE = ("annotate", "--corpus", "corpus", "--run", "run", "--engine", "rules")


def test_it_labels_every_sentence_with_reasoning(nlpgen):
    make_corpus(papers=3, sentences=40)
    nlpgen(*LINE)
    run = Run.objects.get()
    assert (run.state, run.done, run.total, completed(run).count()) == ("done", 120, 120, 120)
    assert not run.chunks.exists()
    [votes] = votes_of(run, [Sentence.objects.first().pk]).values()
    assert votes["get_target_sent"].reasoning


def test_the_same_line_takes_in_new_papers(nlpgen):
    corpus = make_corpus(papers=1, sentences=2)
    nlpgen(*LINE)
    paper = Paper.objects.create(corpus=corpus, name="late")
    Sentence.objects.create(paper=paper, index=0, section="results", text="Late papers help.")
    nlpgen(*LINE)
    assert Run.objects.get().results.count() == 3


def test_it_takes_other_sections_only_when_asked(nlpgen):
    make_corpus(papers=1, sentences=2)
    Sentence.objects.update(section="other")
    with pytest.raises(CommandError, match="Label every section instead"):
        nlpgen(*LINE)
    nlpgen(*LINE, "--every-sentence")
    assert Run.objects.get().results.count() == 2


def test_a_run_does_not_resume_under_another_scheme(nlpgen):
    make_corpus(papers=1, sentences=1)
    nlpgen(*LINE)
    with pytest.raises(CommandError, match="started with scheme “nlpgenx”"):
        nlpgen(*LINE, "--scheme", "nlpgenx-framed")


def test_workers_take_only_the_runs_that_were_queued(db):
    corpus = make_corpus(papers=1, sentences=3)
    create_run("command", corpus, "nlpgenx", "rules")
    queued = create_run("page", corpus, "nlpgenx", "rules", queued=True)
    assert [task.id for task in waiting_runs()] == [queued.pk]
    take_turn(queued.pk)
    assert Run.objects.get(pk=queued.pk).state == "done"
    assert waiting_runs() == []
