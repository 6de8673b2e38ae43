import hashlib
import io
import json
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from django.core.management import CommandError

from annotation.adjudication.rulings import rule
from annotation.models import Item, Participant
from annotation.moved_adapters import seat_in
from annotation.participants.excluding import exclude
from annotation.participants.repeating import start_repeat
from annotation.studies.items import frozen_items
from annotation.studies.sampling import Unlabelled
from pipeline.models import Run, Sentence
from pipeline.scheme_store import current_version
from tests.awkward import TEXTS, awkward_run
from tests.factories import batch_of, judge, make_corpus, make_run, make_study, simulate


def report_of(nlpgen, study):
    return json.loads(nlpgen("report", "--study", study, "--format", "json"))


def headline(report):
    return {
        (name, protocol): (figures["accuracy"], figures["alpha"], figures["undecided"])
        for name, by_protocol in report["modules"].items()
        for protocol, figures in by_protocol.items()
    }


def small_study(**plan):
    return make_study(**{"modules": ["about_outcome"], "verification": "ann bob cyd", **plan})


def test_it_holds_the_whole_study(export, nlpgen):
    study = make_study(verification="ann bob cyd", independent="dee eve fay", seed=7)
    simulate(study)
    found, report = export(study, charts=True), report_of(nlpgen, study)

    assert headline(json.loads(found.text("report.json"))) == headline(report)
    sizes = {"judgements": 660, "items": 110, "audited": 110, "labels": 100}
    for table, size in sizes.items():
        assert len(pd.read_parquet(io.BytesIO(found.files[f"parquet/{table}.parquet"]))) == size
        assert [row["simulated"] for row in found.rows(table)] == ["True"] * size
    labels = pd.read_parquet(io.BytesIO(found.files["parquet/labels.parquet"])).dropna(
        subset="reliability"
    )
    assert dict(zip(labels.final_label, labels.reliability, strict=True)) == {
        name: label["reliability"] for name, label in report["labels"].items() if label["count"]
    }
    assert json.loads(found.text("manifest.json"))["sha256"] == {
        name: hashlib.sha256(content).hexdigest()
        for name, content in found.files.items()
        if name != "manifest.json"
    }
    provenance = json.loads(found.text("provenance.json"))
    assert (provenance["study"]["seed"], len(provenance["strata"])) == (7, 21)
    assert found.files["charts/anchoring.pdf"].startswith(b"%PDF")
    assert study.scheme.module("is_vague").instructions in found.text("prompts/is_vague.md")
    assert "with seed 7; it has 110 items" in found.text("methods.md")
    for name in ("README.md", "methods.md", *(f"tables/table{n}.tex" for n in (3, 4, 7))):
        assert "no person made them" in found.text(name)


def test_text_stays_text_and_comes_back_unchanged(export, nlpgen, tmp_path):
    study = make_study(
        awkward_run(), verification="ann bob", independent="cyd dee", seats=2, size=30
    )
    simulate(study, agreement=0.7)
    judge(batch_of("cyd", "tone").assignments.first(), None, comment="=1+1")
    found = export(study, "--comments", "--reasoning")

    labels = pd.read_parquet(io.BytesIO(found.files["parquet/labels.parquet"]))
    assert list(labels.text) == TEXTS
    assert set(labels.licence) == {"CC BY 4.0"}
    assert set(labels.tone_reasoning) == {"Because of tone-cue."}
    for table in ("judgements", "items", "audited", "labels"):
        cells = [cell for row in found.rows(table) for cell in row.values()]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    workbook = openpyxl.load_workbook(io.BytesIO(found.files["audited_set.xlsx"]))
    assert [cell.value for cell in workbook["Labels"]["D"]][1:] == TEXTS
    assert {c.data_type for sheet in workbook for row in sheet for c in row} <= {"s", "n", "b"}

    (tmp_path / "labels.csv").write_bytes(found.files["labels.csv"])
    nlpgen("import_labels", tmp_path / "labels.csv", "--corpus=c2", "--run=r2", "--scheme=awkward")
    nlpgen("import_judgements", found.path, "--study=again", "--run=r2")
    again = Sentence.objects.filter(paper__corpus__name="c2").order_by("index")
    assert [sentence.text for sentence in again] == TEXTS
    assert headline(report_of(nlpgen, "again")) == headline(report_of(nlpgen, study))
    assert export("again", "--comments").rows("judgements") == [
        row | {"blind": "False", "licence": ""} for row in found.rows("judgements")
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tables_compile(export, tmp_path):
    study = make_study(awkward_run(), verification="ann bob cyd", modules=["tone"])
    simulate(study)
    found = export(study)
    methods = found.text("methods.tex") + r"\end{document}"
    (tmp_path / "a.tex").write_text(
        found.text("tables/all.tex").replace(r"\end{document}", methods)
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "a.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_names_and_comments_go_out_only_when_chosen(export):
    study = small_study(verification="annika bobbie cydney")
    simulate(study)
    judge(batch_of("annika", "about_outcome").assignments.first(), True, comment="my-secret")
    rule(study.items.first(), False, "pi-secret", None)
    exclude(Participant.objects.get(account__username="bobbie"), "Bobbie copied annika.", None)

    found = export(study)
    workbook = openpyxl.load_workbook(io.BytesIO(found.files["audited_set.xlsx"]))
    frames = [pd.read_parquet(io.BytesIO(v)) for n, v in found.files.items() if "parquet" in n]
    everything = repr(
        [found.files, [list(s.values) for s in workbook], [f.to_csv() for f in frames]]
    )
    assert not [word for word in ("annika", "bobbie", "-secret") if word in everything.lower()]
    exclusions = json.loads(found.text("provenance.json"))["exclusions"]
    assert exclusions == [{"annotator": "A2", "reason": "A2 copied A1."}]

    found = export(study, "--names", "--comments")
    said = {(row["annotator"], row["comment"]) for row in found.rows("judgements")}
    assert said == {("annika", "my-secret"), ("annika", ""), ("cydney", "")}
    assert "pi-secret" in found.text("audited.csv")


def test_audited_answers_name_their_source(export):
    study = small_study(independent="dee eve fay", size=4)
    ruled, verified, blind, _ = items = list(study.items.order_by("sentence"))
    for item in items[:3]:
        for seat in item.assignments.all():
            if seat.protocol == "independent":
                judge(seat, not item.answer)
            elif item != blind:
                judge(seat, True)
    rule(ruled, not ruled.answer, "", None)
    found = export(study)
    assert [(row["source"], row["audited_answer"]) for row in found.rows("audited")] == [
        ("ruling", str(not ruled.answer)),
        ("verification", str(verified.answer)),
        ("independent", str(not blind.answer)),
        ("", ""),
    ]
    assert "provisional: 15 of 24 seats" in found.text("methods.md")


def test_catch_trials_exclusions_and_repeats_are_kept_apart(export, nlpgen):
    study = small_study(independent="dee eve fay")
    spare = Sentence.objects.exclude(items__study=study).first()
    [trial] = frozen_items(study, {"about_outcome": [spare.pk]})
    trial.is_catch = True
    trial.save()
    seat_in(batch_of("ann", "about_outcome"), [(trial, 1)])
    simulate(study, agreement=0.7)
    start_repeat(Participant.objects.get(account__username="dee"), [], None)
    simulate(study, seed=1)
    exclude(Participant.objects.get(account__username="bob"), "Too fast.", None)

    found = export(study)
    reasons = [row["left_out_as"] for row in found.rows("uncounted")]
    assert (reasons.count("catch trial"), reasons.count("excluded annotator")) == (1, 10)
    rounds = [row["round"] for row in found.rows("judgements")]
    assert (rounds.count("1"), rounds.count("2")) == (50, 10)
    assert len(found.rows("items")) == Item.objects.count() - 1
    nlpgen("import_judgements", found.path, "--study=again", "--run=run")
    assert headline(report_of(nlpgen, "again")) == headline(report_of(nlpgen, study))


@pytest.mark.parametrize(
    ("scheme", "design", "has_run"),
    [
        ("zoning", "papers", True),
        ("zoning", "papers", False),
        ("five-dimensions", "random", True),
        ("five-dimensions", "random", False),
    ],
)
def test_every_kind_of_study(export, scheme, design, has_run):
    corpus = make_corpus(papers=3, sentences=4)
    source = (
        make_run(corpus, scheme=scheme) if has_run else Unlabelled(corpus, current_version(scheme))
    )
    verifiers = "ann bob cyd" if has_run else ""
    study = make_study(source, design=design, size=2, verification=verifiers, independent="d e f")
    simulate(study, agreement=0.7)
    found = export(study)
    assert len(found.rows("judgements")) == study.items.count() * (6 if has_run else 3)
    assert ("labels.csv" in found.files) == has_run
    assert ("with no model" in found.text("methods.md")) != has_run


def test_a_study_that_nobody_has_judged(export):
    found = export(small_study(verification=""), charts=True)
    assert found.rows("judgements") == []
    assert "config_name: judgements" not in found.text("README.md")
    assert "No judgement has been made yet." in found.text("methods.md")


def test_rule_labels_are_marked(export):
    study = small_study()
    judge(batch_of("ann", "about_outcome").assignments.first(), True)
    Run.objects.update(engine="rules")
    found = export(study)
    for table in ("judgements", "items", "audited", "labels"):
        assert {row["labelled_by"] for row in found.rows(table)} == {"rule baseline"}
    for name in ("README.md", "methods.md", "tables/table4.tex"):
        assert "rule baseline" in found.text(name)
    assert "simulated" not in found.text("judgements.csv")
    assert "No model was given them" in found.text("README.md")


def test_a_temperature_that_was_not_sent_is_not_reported(export):
    study = small_study()
    settings = {"model": "m-7b", "temperature": None, "refused_temperature": 0.0}
    Run.objects.update(engine="llm", settings=settings)
    found = export(study)
    assert "with m-7b at the server’s default temperature and one" in found.text("methods.md")
    assert '"temperature": null' in found.text("provenance.json")


def test_a_model_is_described_without_its_server(export):
    study = small_study()
    settings = {"model": "m-7b", "url": "http://gpu.lab/v1", "passes": 3, "temperature": 0.0}
    Run.objects.update(engine="llm", settings=settings | {"rule_modules": ["is_vague"]})
    found = export(study)
    assert "with m-7b at temperature 0 and a vote of up to 3 passes" in found.text("methods.md")
    assert "gpu.lab" not in found.text("provenance.json")
    assert found.rows("labels")[0]["labelled_by"] == "model; rules for is_vague"
    assert "The rule baseline answered is" in found.text("tables/table7.tex")
    assert "No model was given them" not in found.text("README.md")


def test_a_failed_export_leaves_the_older_file(nlpgen, tmp_path, monkeypatch):
    study, path = small_study(), tmp_path / "set.zip"
    path.write_text("older")

    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("annotation.exports.bundling.write_parquet", full_disk)
    with pytest.raises(CommandError, match="No space left"):
        nlpgen("export_study", "--study", study, "--output", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]
    with pytest.raises(CommandError, match="is a folder"):
        nlpgen("export_study", "--study", study, "--output", tmp_path)


def test_a_long_table_runs_on_to_another_sheet(export, monkeypatch):
    monkeypatch.setattr("annotation.exports.formats.ROWS_A_WORKSHEET", 60)
    monkeypatch.setattr("annotation.exports.formats.ROWS_A_GROUP", 7)
    workbook = openpyxl.load_workbook(io.BytesIO(export(small_study()).files["audited_set.xlsx"]))
    assert (workbook["Labels"].max_row, workbook["Labels 2"].max_row) == (61, 41)
