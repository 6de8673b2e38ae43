import openpyxl
import pytest
from django.core.management import CommandError
from django.urls import reverse

from pipeline.corpora.passages import passages
from pipeline.deleting import delete_corpus
from pipeline.engines.trained.features import features_of
from pipeline.models import Run, Sentence
from pipeline.models.corpora import TABLE_FORMAT
from pipeline.runs.transcripts import transcripts
from pipeline.scheme_store import add_scheme, store
from tests.factories import batch_of, make_corpus
from tests.pairs import make_pairs, pair_scheme

CODE = "    if ready:\n        go()"


@pytest.fixture(autouse=True)
def scheme(db, server):
    server.respond = lambda call: "It is shorter.\nAnswer: 1"
    add_scheme(pair_scheme(), None)


def test_the_model_reads_each_field_under_its_caption(annotate, server):
    make_pairs([("Write it.", CODE, "")])
    run = annotate("--scheme", "pairs", "--passes", "1")
    sent = server.calls[-1].prompt
    assert sent.endswith(f"Prompt:\nWrite it.\n\nResponse 1:\n{CODE}\n\nResponse 2:\n(none)")
    assert transcripts(run, list(run.results.all()))[0].exchanges[0].prompt == sent


def test_a_corpus_without_the_fields_is_refused(annotate):
    make_corpus()
    with pytest.raises(CommandError, match="“p0” in “corpus” is plain text, with no fields"):
        annotate("--scheme", "pairs")


def test_an_archive_carries_fields(annotate, nlpgen, tmp_path):
    corpus = make_pairs([("Write it.", CODE, "No.")])
    annotate("--scheme", "pairs", "--passes", "1")
    nlpgen("export_run", "--run", "run", "--output", tmp_path / "run.zip")
    delete_corpus(corpus, None)
    nlpgen("import_run", tmp_path / "run.zip")
    assert Sentence.objects.get().fields["response1"] == CODE
    assert Run.objects.get().scheme == pair_scheme()


def test_the_trained_engine_tells_a_pair_from_its_mirror():
    make_pairs([("Why?", "Because it is so.", "No."), ("Why?", "No.", "Because it is so.")])
    found = passages(Sentence.objects.values_list("pk", flat=True)).values()
    one, mirror = (features_of([passage])[0] for passage in found)
    longer = "content: response1 is longer than response2"
    assert longer in one
    assert longer not in mirror


def test_no_model_or_annotator_is_sent_a_covariate(annotate, nlpgen, server, client_of, tmp_path):
    (tmp_path / "t.csv").write_text("post,author,thread\nFirst post.,SECRET1,SECRET2")
    roles = ("--text", "post", "--cluster", "thread", "--answers", "1,2")
    nlpgen("import_table", tmp_path / "t.csv", "--name", "corpus", *roles)
    annotate("--scheme", "corpus", "--passes", "1")
    nlpgen("draw_sample", "--run", "run", "--study", "S", "--design", "random", "--seats", "1")
    nlpgen("assign", "--study", "S", "--protocol", "verification", "--annotators", "ann")
    nlpgen("export_workbooks", "--study", "S", "--output", tmp_path / "out")
    sheets = openpyxl.load_workbook(next((tmp_path / "out").rglob("*.xlsx")))
    batch = batch_of("ann", "label")
    screen = client_of(batch.participant.account).get(f"{batch.get_absolute_url()}judge/")
    for sent in (server.calls[-1].prompt, screen.text, str([list(s.values) for s in sheets])):
        assert "First post." in sent
        assert "SECRET" not in sent


def test_a_new_run_of_texts_starts_from_the_scheme_that_they_last_had(annotate, pi_client):
    make_pairs([("Write it.", CODE, "")]).papers.update(format=TABLE_FORMAT)
    annotate("--scheme", "pairs")
    assert pi_client.get(reverse("new_run")).context["form"].initial["scheme"] == "pairs"


def test_a_copy_of_a_try_says_that_it_will_not_have_its_prompt(annotate, pi_client):
    make_pairs([("Write it.", CODE, "")])
    run = annotate("--scheme", "pairs")
    assert "not the current" not in pi_client.get(reverse("new_run"), {"like": run.pk}).text
    tried = store(pair_scheme().model_copy(update={"summary": "Another"}))
    Run.objects.update(scheme_version=tried)
    assert "not the current" in pi_client.get(reverse("new_run"), {"like": run.pk}).text
