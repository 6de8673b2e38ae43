import zipfile

import pytest

from pipeline.models import Corpus
from tests.factories import make_run, make_study, simulate

LOOSE = "text\nGreat lanes.\nMore traffic.\n"
PAPER = "paper,text\np,Great lanes.\np,More traffic.\n"


@pytest.fixture
def take(nlpgen, tmp_path):
    def imported(*tables):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            path.write_text(table)
        return nlpgen("import_papers", *paths, "--corpus=c")

    return imported


def test_loose_texts_are_not_called_papers(take, pi_client):
    assert "Added 2 texts to “c”" in take(LOOSE)
    run = make_run(Corpus.objects.get(), scheme="zoning")
    assert "<dt>Texts</dt><dd>2</dd>" in pi_client.get(run.corpus.get_absolute_url()).text
    url = run.get_absolute_url()
    assert "<b>2</b> texts labelled" in pi_client.get(url).text
    found = pi_client.get(f"{url}sentences/").text
    assert ">2 texts<" in found
    assert ">Papers<" not in found
    assert 'name="section"' not in found
    assert "No venues" not in pi_client.get(f"{url}analysis/").text


@pytest.mark.parametrize("tables", [(LOOSE, PAPER), (PAPER, LOOSE)])
def test_a_corpus_with_a_paper_among_its_texts_is_of_papers(take, pi_client, tables):
    assert "Added 3 papers (4 new sentences)" in take(*tables)
    page = pi_client.get(Corpus.objects.get().get_absolute_url())
    assert "<dt>Papers</dt><dd>3</dd>" in page.text


def test_the_methods_paragraph_speaks_of_texts(take, nlpgen, tmp_path):
    take(LOOSE)
    simulate(make_study(make_run(Corpus.objects.get(), scheme="zoning"), independent="a b c"))
    nlpgen("export_study", "--study=study", "--output", tmp_path / "set.zip")
    with zipfile.ZipFile(tmp_path / "set.zip") as archive:
        methods = archive.read(min(n for n in archive.namelist() if n.startswith("methods.")))
    assert b"We labelled 2 texts from a corpus of 2 texts" in methods
    assert b"sentence" not in methods
