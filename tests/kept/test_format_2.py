"""What the second format added: tables, fields, waves, conclusions, crowds and the reviewer's pack.

`test_kept.py` opens the rest of the folder.
"""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from pipeline.scheme_store import current_version
from tests.kept.opening import assert_holds, restored
from tests.papers import read_rows

KEPT = Path(__file__).parent / "format-2"


@pytest.mark.any_database
def test_the_database_opens_whole(tmp_path):
    nlpgen = restored(KEPT, tmp_path)
    nlpgen("export_study", "--study", "posts", "--run", "posts-again", "--output", "table.zip")
    nlpgen("sweep", "--once")  # The export of “pairs” was left waiting.
    [waited] = (tmp_path / "home").rglob("*audited-set.zip")

    for name, now in (("table", tmp_path / "table.zip"), ("pairs", waited)):
        ZipFile(now).extractall(tmp_path / name / "now")
        with ZipFile(KEPT / f"{name}-export.zip") as then:
            then.extractall(tmp_path / name / "then")
            assert set(then.namelist()) <= set(ZipFile(now).namelist())
        for table in (tmp_path / name / "then").glob("*.csv"):
            if rows := read_rows(table):
                assert_holds(read_rows(tmp_path / name / "now" / table.name), rows)
    assert "CC0-1.0" in (tmp_path / "table/now/croissant.json").read_text("utf-8")

    workers = json.loads(nlpgen("crowd", "--study", "pairs", "--format", "json"))["participants"]
    assert [worker["seats"] for worker in workers] == [6, 6]
    nlpgen("export_sentences", "--corpus", "journal", "--output", "sentences.csv")
    sections = [row["section"] for row in read_rows(tmp_path / "sentences.csv")]
    assert sections == ["abstract", "results", "results"]


@pytest.mark.any_database
@pytest.mark.parametrize("name", ["table", "pairs"])
def test_an_export_passes_its_check(name, nlpgen):
    findings = json.loads(nlpgen("verify_export", KEPT / f"{name}-export.zip", "--format", "json"))
    assert (findings["verified"], findings["differences"]) == (True, [])
    assert findings["figures"] > 100


def test_a_tables_run_comes_in_with_its_covariates_and_confidence(nlpgen, tmp_path):
    nlpgen("import_run", KEPT / "table-run.zip")
    nlpgen("export_labels", "--run", "posts", "--output", tmp_path / "labels.csv")
    assert_holds(read_rows(tmp_path / "labels.csv"), read_rows(KEPT / "table-labels.csv"))


def test_a_scheme_with_fields_is_added(nlpgen):
    nlpgen("scheme", "add", KEPT / "pairs-scheme.zip")
    [module] = current_version("pairs").scheme.modules
    assert module.compares.fields == ("response_a", "response_b")
