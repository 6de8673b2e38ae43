"""The reviewer's page, and the check of the whole pack."""

import base64
import hashlib
import json
import re

import pytest
from django.core.management import CommandError
from django.test.signals import template_rendered
from lxml import html

from annotation.exports.comparing import PAGE_TEMPLATES
from annotation.models import SavedConclusion, Study
from annotation.reports.loading import tables_of
from annotation.reports.overview import Overview
from annotation.stats.study import StudyFigures
from pipeline.models import Run
from tests.factories import make_study, simulate

pytestmark = pytest.mark.any_database

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def study(db):
    study = make_study(modules=["about_outcome"], verification="ann bob cyd")
    Run.objects.update(engine="llm", settings={"model": "m-big", "temperature": 0.0, "passes": 3})
    simulate(study, agreement=1)
    return study


@pytest.fixture
def check(nlpgen, tmp_path, monkeypatch):
    """What the check says of a set with edits, and with every hash made right again."""

    def said(found, *edits):
        files = dict(found.files)
        for name, old, new in edits:
            text, count = re.subn(old, new, files[name].decode(), count=1)
            assert count
            files[name] = text.encode()
        hashes = json.loads(files["manifest.json"])["sha256"]
        for name in sorted(hashes, key="croissant.json".__eq__):
            digest = hashlib.sha256(files[name]).hexdigest()
            if name != "croissant.json":
                redone = files["croissant.json"].replace(hashes[name].encode(), digest.encode())
                files["croissant.json"] = redone
            hashes[name] = digest
        files["manifest.json"] = json.dumps({"format": 2, "sha256": hashes}).encode()
        for name, content in files.items():
            (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "set" / name).write_bytes(content)
        with monkeypatch.context() as patch:
            patch.setattr("annotation.exports.charts.study_charts", lambda *_: {})
            try:
                return nlpgen("verify_export", tmp_path / "set")
            except CommandError as error:
                return str(error)

    return said


def test_the_page_stands_alone_and_its_charts_are_checked(study, export, check, monkeypatch):
    Study.objects.update(name=MARKUP)
    SavedConclusion.objects.create(study=study, name=MARKUP, query={"module": "about_outcome"})
    found = export(MARKUP, "--creator", MARKUP)
    page = html.fromstring(found.text("report.html"))

    assert not page.xpath("//script | //link | //iframe")
    assert all(link.startswith(("#", "data:")) for link in page.xpath("//@href | //@src"))
    assert page.findtext(".//h1") == f"Audit report: {MARKUP}"
    [saved] = json.loads(found.text("conclusions.json")).values()
    assert saved["sentence"] in page.text_content()
    assert Overview(StudyFigures(tables_of(study))).answer in page.text_content()
    assert "Simulated judgements: no person made them." in page.text_content()
    assert "<script>" not in found.text("checklist.md").replace("\\<", "")

    def moved(chart):
        svg = base64.b64decode(chart[1]).decode()
        svg = re.sub(r'(<use [^>]* x=")([\d.]+)', lambda x: f"{x[1]}{float(x[2]) + 2}", svg)
        return "base64," + base64.b64encode(svg.encode()).decode()

    edit = "report.html", r'base64,([^"]+)', moved
    assert "A chart in report.html is not the one" in check(found, edit)
    monkeypatch.setattr("annotation.exports.reviewing.checking.charts_version", lambda: "later")
    said = check(found, edit)
    assert said.startswith("Verified")
    assert "Not confirmed: the charts in report.html" in said


def test_an_edit_is_caught_under_fresh_hashes_by_any_release(study, export, check, monkeypatch):
    found = export(study, "--licence", "CC BY 4.0")
    edits = {
        ("report.html", r">1\.000<", ">0.999<"): r"report.html, line \d+, has 0.999 where",
        ("report.html", "with m-big", "with m-small"): r"report.html, line \d+, has",
        ("checklist.md", "in 3 passes", "in 5 passes"): r"checklist.md, line \d+, has 5 where",
        ("checklist.md", "for m-big", "for m-small"): r"checklist.md, line \d+, has",
        ("croissant.json", '"CC BY 4.0"', '"MIT"'): "“MIT” as license › name",
        ("croissant.json", "sc:Integer", "sc:Text"): "judgements/index › dataType",
        ("croissant.json", '"sha256": "', '"sha256": "0'): "README.md › sha256",
        ("croissant.json", r'"url": .*', ""): "nothing as url",
    }
    for release in ("the same", "a later one"):
        for edit, named in edits.items():
            said = check(found, edit)
            assert "fails the check" in said, (release, edit)
            assert re.search(named, said), (release, edit)
        monkeypatch.setattr("annotation.exports.verifying.statistics_version", lambda: "later")


def test_other_wording_fails_only_under_the_same_code(study, export, check, monkeypatch):
    found = export(study)
    edits = (
        ("checklist.md", "NLPGen sent none", "There was none"),
        ("report.html", "Who judged", "Who were the judges"),
        ("report.html", "<main>", '<main class="wide">'),
        ("croissant.json", "One row a judgement", "Judgements"),
    )
    said = check(found, *edits)
    assert all(f"\n{name}" in said for name, _, _ in edits)
    assert "fails the check" in said
    monkeypatch.setattr("annotation.exports.verifying.statistics_version", lambda: "later")
    said = check(found, *edits)
    assert said.startswith("Verified")
    assert re.search(r"Not confirmed: checklist.md, line \d+, .*There was none", said)
    assert re.search(r"Not confirmed: report.html, line \d+, .*Who were the judges", said)


def test_every_template_of_the_page_counts_as_its_code(study, export):
    used = set()

    def note(sender, template, **_):
        used.add(template.name)

    template_rendered.connect(note)
    SavedConclusion.objects.create(study=study, name="all", query={"module": "about_outcome"})
    export(study)
    assert used == set(PAGE_TEMPLATES)


def test_the_pack_cannot_be_left_out(study, export, check):
    found = export(study)
    manifest = json.loads(found.files["manifest.json"])
    del found.files["checklist.md"], manifest["sha256"]["checklist.md"]
    found.files["manifest.json"] = json.dumps(manifest).encode()
    assert "checklist.md is missing." in check(found)
