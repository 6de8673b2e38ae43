import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from nlpgen_site.errors import Refusal
from nlpgen_site.lookup import named
from pipeline.corpora.selection import sentences_taken
from pipeline.models import Corpus, Paper, Run, Sentence
from tests.factories import accounts, make_run, make_study
from tests.papers import LOSSY, OWLS, write


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


@pytest.fixture
def submit(pi_client, finish_jobs):
    """Posts a form, lets any job finish, and gives the page that follows."""

    def post(url, **fields):
        response = pi_client.post(url, fields)
        finish_jobs()
        return pi_client.get(response.url) if response.status_code == 302 else response

    return post


@pytest.fixture
def corpus(nlpgen, tmp_path):
    paths = write(tmp_path / "owls.xml", OWLS), write(tmp_path / "lossy.xml", LOSSY)
    nlpgen("import_papers", *paths, "--corpus", "c")
    return Corpus.objects.get()


def test_an_upload_ends_with_a_summary(submit):
    files = [upload("owls.xml", OWLS), upload("lossy.xml", LOSSY), upload("<b>.pdf", "")]
    page = submit(reverse("import_papers"), corpus="c", files=files).text
    assert "Added 2 papers (7 new sentences)" in page
    assert "&lt;b&gt;.pdf: the file is empty." in page
    assert "lossy: The extracted Introduction lacks" in page


def test_a_dry_run_can_be_confirmed(submit):
    tried = submit(reverse("import_papers"), corpus="c", files=upload("a.xml", OWLS), dry_run="on")
    assert "would add 1 paper" in tried.text
    assert not Corpus.objects.exists()
    confirm = reverse("confirm_import", args=[tried.context["job"].pk])
    assert confirm in tried.text
    assert "Added 1 paper" in submit(confirm).text
    assert "no longer kept" in submit(confirm).text


def test_a_path_on_the_server(submit, tmp_path, settings):
    url, path = reverse("import_papers"), write(tmp_path / "owls.xml", OWLS)
    assert "no such file" in submit(url, corpus="c", path=tmp_path / "absent").text
    assert "own data folder" in submit(url, corpus="c", path=settings.HOME).text
    assert "Added 1 paper" in submit(url, corpus="c", path=tmp_path).text
    assert path.exists()


def test_unknown_columns_are_mapped_after_a_preview(submit):
    table = upload("t.csv", "Doc;Claim;Outcome?\n007;Owls hunt.;no\n")
    preview = submit(reverse("import_labels"), corpus="c", run="r", scheme="nlpgenx", files=table)
    assert preview.context["rows"] == [["007", "Owls hunt.", "no"]]
    form = preview.context["form"]
    assert (form["paper"].value(), form["text"].value()) == ("Doc", "")
    url, chosen = preview.request["PATH_INFO"], {"paper": "Doc", "about_outcome": "Outcome?"}
    assert "already chosen" in submit(url, text="Doc", **chosen).text
    assert "Added 1 labelled text" in submit(url, text="Claim", **chosen).text
    assert Run.objects.get().results.get().sentence.text == "Owls hunt."
    assert "already started" in submit(url, text="Claim", **chosen).text


def test_labels_are_of_the_main_scheme_unless_another_is_chosen(pi_client):
    assert pi_client.get(reverse("import_labels")).context["form"]["scheme"].value() == "nlpgenx"


def test_a_bad_value_fails_the_job_with_its_row(submit):
    table = upload("t.csv", "paper,index,section,text\na,x,other,One.\n")
    assert (
        "t.csv, row 2: index “x”" in submit(reverse("import_papers"), corpus="c", files=table).text
    )


def test_metadata(submit, corpus):
    table = upload("m.csv", "paper,venue\nowls,Birds\nabsent,Birds\n")
    assert "absent" in submit(reverse("corpus_metadata", args=[corpus.pk]), files=table).text
    assert corpus.papers.get(name="owls").venue == "Birds"


def test_papers_are_searched_and_downloaded(pi_client, corpus):
    for query, name in (({"q": "OWLS lossy"}, "lossy"), ({"quarantined": ""}, "lossy")):
        rows = pi_client.get(corpus.get_absolute_url(), query).context["rows"]
        assert [(paper.name, size) for paper, size, _ in rows] == [(name, 2)]
    table = pi_client.get(reverse("corpus_sentences", args=[corpus.pk])).getvalue().decode()
    assert "owls,4,conclusion,Owls hear well." in table


def test_a_keyword_changes_what_a_run_takes(pi_client, submit, corpus):
    sections = reverse("corpus_sections", args=[corpus.pk])
    paper = corpus.papers.get(name="owls").get_absolute_url()
    (unmatched,) = pi_client.get(sections).context["headings"]
    assert (unmatched.heading, unmatched.papers, unmatched.sentences) == ("experiments", 1, 1)
    assert "4 of 5" in pi_client.get(paper, {"scheme": "nlpgenx"}).text
    assert not submit(sections, keyword="Experiment", section="results").context["headings"]
    assert "5 of 5" in pi_client.get(paper).text
    submit(sections, remove="experiment")
    assert "4 of 5" in pi_client.get(paper).text


def test_a_released_paper_is_taken(pi_client, submit, corpus):
    paper = corpus.papers.get(name="lossy")
    assert "Some words go astray" in pi_client.get(paper.get_absolute_url()).text
    assert sentences_taken(corpus, []).count() == 5
    assert "2 of 2" in submit(reverse("release_paper", args=[paper.pk])).text
    assert sentences_taken(corpus, []).count() == 7


def test_an_unused_corpus_is_deleted_with_its_runs(submit, corpus):
    make_run(corpus)
    assert "The corpus is deleted" in submit(reverse("delete_corpus", args=[corpus.pk])).text
    assert not any(model.objects.exists() for model in (Corpus, Paper, Sentence, Run))


def test_a_corpus_in_use_is_archived_instead(submit):
    corpus = make_study().run.corpus
    assert "Archive it instead" in submit(reverse("delete_corpus", args=[corpus.pk])).text
    archive = reverse("archive_corpus", args=[corpus.pk])
    assert submit(archive).context["archived"] == [corpus]
    more = submit(reverse("import_papers"), corpus=corpus.name, files=upload("a.xml", OWLS))
    assert "is archived" in more.text
    assert not submit(archive, restore="").context["corpus"].is_archived


def test_the_command_does_the_same(nlpgen, corpus):
    def manage(action, *arguments):
        return nlpgen("corpus", action, *arguments, "--corpus", "c")

    assert "experiments" in manage("headings")
    assert "1 sentence changed" in manage("keywords", "--add", "experiment=results")
    with pytest.raises(CommandError, match="not a section"):
        manage("keywords", "--add", "experiment=findings")
    assert "Released 1 paper" in manage("release", "lossy")
    manage("archive")
    assert nlpgen("corpus", "list") == "c (2 papers, archived)\n"
    manage("delete")
    assert not Corpus.objects.exists()


def test_annotators_see_none_of_it(client_of, corpus):
    client = client_of(*accounts("ann"))
    urls = [reverse("corpora"), corpus.get_absolute_url(), corpus.papers.first().get_absolute_url()]
    assert {client.get(url).status_code for url in urls} == {403}


def test_a_wrong_name_lists_only_the_corpora_in_use(db):
    Corpus.objects.create(name="mine")
    Corpus.objects.create(name="hidden", is_archived=True)
    with pytest.raises(Refusal, match=r"There are: mine\.$"):
        named(Corpus, "other")
    assert named(Corpus, "hidden").is_archived
