"""What earlier versions stored must open whole.

Each folder was written by the version that introduced its format, and is never written again. Its
labels came from a stand-in server, and its judgements are simulated. `backup.zip` is the database;
the other files were exported from it.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from pipeline.scheme_store import current_version
from tests.papers import read_rows

MANAGE = Path(__file__).parents[2] / "manage.py"
FORMATS = sorted(Path(__file__).parent.glob("format-*"))


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def kept(request):
    return request.param


def assert_holds(rows, earlier_rows):
    """A later version may add columns."""
    assert [{name: row[name] for name in earlier_rows[0]} for row in rows] == earlier_rows


@pytest.mark.any_database
def test_the_database_opens_whole(kept, tmp_path):
    def nlpgen(*arguments):
        variables = {
            "NLPGEN_HOME": str(tmp_path / "home"),
            "DATABASE_URL": "",
            "DJANGO_SETTINGS_MODULE": "nlpgen_site.settings",
        }
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.check_output(command, env=os.environ | variables, cwd=tmp_path)

    nlpgen("restore", kept / "backup.zip")
    nlpgen("export_labels", "--run", "run", "--output", "labels.csv")
    assert_holds(read_rows(tmp_path / "labels.csv"), read_rows(kept / "labels.csv"))

    nlpgen("export_study", "--study", "study", "--output", "export.zip")
    ZipFile(tmp_path / "export.zip").extractall(tmp_path / "now")
    ZipFile(kept / "export.zip").extractall(tmp_path / "then")
    for table in ("judgements.csv", "items.csv", "audited.csv"):
        assert_holds(read_rows(tmp_path / "now" / table), read_rows(tmp_path / "then" / table))
    for study, key in (("review-comments", "criticises"), ("five-dimensions", "fragments")):
        assert key in json.loads(nlpgen("report", "--study", study, "--format", "json"))["modules"]


def test_the_export_passes_its_check(kept, nlpgen):
    findings = json.loads(nlpgen("verify_export", kept / "export.zip", "--format", "json"))
    assert (findings["verified"], findings["differences"]) == (True, [])
    assert findings["figures"] > 1000


def test_the_run_comes_in_with_its_reasoning(kept, nlpgen, tmp_path):
    nlpgen("import_run", kept / "run.zip")
    nlpgen("export_labels", "--run", "run", "--output", tmp_path / "labels.csv")
    assert_holds(read_rows(tmp_path / "labels.csv"), read_rows(kept / "labels.csv"))


def test_the_scheme_is_added(kept, nlpgen):
    nlpgen("scheme", "add", kept / "scheme.zip")
    modules = current_version("review-comments").scheme.modules
    assert [(module.name, module.kind) for module in modules] == [
        ("criticises", "yes_no"),
        ("topic", "choice"),
        ("severity", "ordinal"),
    ]
