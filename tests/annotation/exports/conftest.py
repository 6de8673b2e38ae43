import csv
import io
from zipfile import ZipFile

import pytest


class AuditedSet:
    def __init__(self, path):
        self.path = path
        with ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}

    def text(self, name):
        return self.files[name].decode()

    def rows(self, table):
        return list(csv.DictReader(io.StringIO(self.text(f"{table}.csv"), newline="")))


@pytest.fixture
def export(nlpgen, tmp_path, monkeypatch):
    """Exports a study, and requires that the export passes its own check in full."""

    def exported(study, *options, charts=False):
        path = tmp_path / "set.zip"
        with monkeypatch.context() as patch:
            if not charts:  # They take most of a small export's time.
                patch.setattr("annotation.exports.charts.study_charts", lambda *_: {})
            nlpgen("export_study", "--study", study, "--output", path, *options)
            said = nlpgen("verify_export", path)
        assert "other code" not in said
        assert "Not confirmed" not in said
        return AuditedSet(path)

    return exported
