import shutil

import pytest
from django.core.management import CommandError

from pipeline.models import Corpus, Paper, Result

PAPER = """<?xml version='1.0' encoding='ISO-8859-1'?>
<PAPER><METADATA><TITLE>Dating by spelling</TITLE></METADATA>
<ABSTRACT><A-S ID='A-0' AZ='AIM' AZ='AIM'>We date caf\xe9 menus .</A-S></ABSTRACT>
<BODY><DIV><HEADER>Conclusion</HEADER><DIV><HEADER>Limits</HEADER><P>
<S ID='S-0'AZ='CTR'>Unlike <REF/> we need no list .</S><S ID='S-1'>Unlabelled .</S>
</P></DIV></DIV></BODY></PAPER>"""


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "zones").mkdir()
    (folder / "menus.annot").write_text(PAPER, encoding="latin-1")
    return folder


def load(nlpgen, path, *more):
    return nlpgen("import_labels", path, "--corpus", "c", "--run", "r", "--scheme", "zoning", *more)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_malformed_paper_keeps_its_text_and_zones(nlpgen, folder, is_zipped):
    load(nlpgen, shutil.make_archive(str(folder), "zip", folder) if is_zipped else folder)
    rows = Result.objects.order_by("sentence__index")
    assert list(rows.values_list("sentence__section", "sentence__text", "label")) == [
        ("abstract", "We date café menus .", "AIM"),
        ("conclusion", "Unlike CITATION we need no list .", "CONTRAST"),
    ]
    paper = Paper.objects.get()
    assert (paper.name, paper.title, paper.sentences.count()) == ("menus", "Dating by spelling", 3)


def test_importing_again_adds_nothing(nlpgen, folder):
    load(nlpgen, folder)
    assert "Already there: 2" in load(nlpgen, folder)


def test_a_zoning_paper_is_not_said_to_be_of_an_earlier_version(nlpgen, folder, tmp_path):
    load(nlpgen, folder)
    (other := tmp_path / "menus.txt").write_text("Menus can be dated.")
    with pytest.raises(CommandError, match="give this one another name"):
        nlpgen("import_papers", other, "--corpus", Corpus.objects.get().name)


def test_a_dry_run_stores_nothing(nlpgen, folder):
    assert "would add 2" in load(nlpgen, folder, "--dry-run")
    assert not Corpus.objects.exists()


def test_bad_files_do_not_cost_the_others(nlpgen, folder):
    (folder / "empty.annot").write_text("")
    (folder / "odd.annot").write_text(PAPER.replace("CTR", "XYZ"), encoding="latin-1")
    assert "Refused: 2" in load(nlpgen, folder)
    assert Paper.objects.get().name == "menus"


def test_the_scheme_must_fit(nlpgen, folder):
    with pytest.raises(CommandError, match="need a scheme of one choice module"):
        nlpgen("import_labels", folder, "--corpus", "c", "--run", "r")
