"""The reviewer's page, and the check of the whole pack."""

import base64
import hashlib
import json
import re
import sys

import pytest
from django.core.management import CommandError
from django.test.signals import template_rendered
from lxml import html

from annotation.exports.comparing import PAGE_TEMPLATES, Findings
from annotation.exports.comparing_texts import compare_numbers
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
    assert said.startswith("Verified only in part")
    assert "The charts in report.html differ" in said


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
    assert said.startswith("Verified only in part")
    for _, _, new in edits:
        assert new in said


def test_a_claim_to_other_code_hides_no_edited_figure(study, export, check):
    SavedConclusion.objects.create(study=study, name="all", query={"module": "about_outcome"})
    found = export(study)
    claim = "provenance.json", '"statistics": "', '"statistics": "other'
    assert "Not confirmed" not in check(found, claim)
    edits = (
        ("report.html", r">1\.000<", ">0.901 or so<"),
        ("report.html", r"\[0\.\d\d, ", "[0.902, "),
        ("report.html", "</style>", '</style><style>b::after {content: "0.903"}</style>'),
        ("README.md", r"\[0\.\d\d, ", "[0.904, "),
        ("tables/table7.tex", r"1\.000", r"0.905*"),
        ("conclusions.json", '"sentence": "', '"sentence": "0.906 '),
        ("report.json", r'("accuracy": \[\s+)[\d.]+', r"\g<1>0.907"),
    )
    said = check(found, claim, *edits, ("report.json", r'(?s)"warnings": .*', '"warnings": []}'))
    assert re.search(r"report.json lacks \d+ values, from warnings", said)
    assert said.startswith("Verified only in part")
    assert [n for n in range(901, 908) if f"0.{n}" not in said] == []


def test_other_thresholds_and_draws_fail_no_honest_set(export, check, monkeypatch, db):
    study = make_study(independent="a b c", size=32, modules=["about_outcome", "is_vague"])
    simulate(study, agreement=0.9)
    SavedConclusion.objects.create(study=study, name="all", query={"module": "about_outcome"})
    found = export(study)
    monkeypatch.setattr("annotation.exports.verifying.statistics_version", lambda: "later")
    later = {"FEW_ITEMS": 45, "HIGH_ACCURACY": 0.8, "BAR": "80%", "WEAK_ALPHA": 0.9}
    later |= {"FEWEST_JUDGED": 40, "EPSILON": 0.1, "SEED": 7, "MOST_NAMED": 1}
    for name, module in list(sys.modules.items()):
        for constant in later.keys() & vars(module).keys() if name.startswith("annotation") else ():
            monkeypatch.setattr(module, constant, later[constant])
    monkeypatch.setattr("annotation.management.commands.verify_export.MOST_LISTED", 1000)
    said = check(found)
    assert said.startswith("Verified only in part"), said
    assert re.search(r"report.html, line \d+, has 90, which", said)


@pytest.mark.parametrize(
    ("fresh", "fails"),
    [
        ("| M | n | α |\n| --- |\n| a | 30 | 0.558 |", True),
        ("| M | n | α |\n| --- |\n| a | 30 | 0.56 |", False),
        ("| M | n | κ |\n| --- |\n| a | 30 | 0.558 |", False),
    ],
)
def test_other_decimals_and_columns_are_listed_but_no_fault(fresh, fails):
    found = Findings()
    compare_numbers("README.md", "| M | n | α |\n| --- |\n| a | 30 | 0.557 |", fresh, found)
    [said] = found.differences if fails else found.unconfirmed
    assert "line 3, has 0.557" in said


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
