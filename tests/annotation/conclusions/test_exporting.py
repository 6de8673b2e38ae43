import io
import json
from zipfile import ZipFile

import pandas as pd
import pytest
from django.core.management import CommandError

from annotation.conclusions.estimating import estimate, save_conclusion
from annotation.conclusions.growing import grow_sample, plan_growth
from annotation.conclusions.seating import seat_as_before
from annotation.exports.bundling import export_study
from annotation.exports.verifying import verify_export
from annotation.stats.conclusions.query import Query
from tests.factories import make_corpus, make_run, make_study, simulate

ASKED = ("--answer", "kind", "--by", "site", "--predictors", "year,=site")


@pytest.fixture
def exported(audit):
    audit.table["=site"] = audit.table["site"].map({"blog": "=1+1", "forum": "50% & <b>"})
    audit.load("--cluster", "thread").draw(size=100).judge().grow("--add", 50)
    audit.judge().estimate(*ASKED, "--save", "notes")
    export_study(audit.study, audit.folder / "set.zip")
    with ZipFile(audit.folder / "set.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_audited_set_holds_a_saved_conclusion(audit, exported):
    assert verify_export(audit.folder / "set.zip").differences == []
    found, written = audit.estimate(*ASKED), json.loads(exported["conclusions.json"])["notes"]
    for part in ("shares", "differences", "coefficients"):
        pd.testing.assert_frame_equal(pd.DataFrame(found[part]), pd.DataFrame(written[part]))
    assert rb"=site{[}=1+1{]}" in exported["tables/conclusion-1-coefficients.tex"]
    assert exported["charts/conclusion-1.pdf"].startswith(b"%PDF")
    methods = exported["methods.md"].decode()
    assert "wave 2: 50 items" in methods
    assert "150 audited answers stand for 900 rows, in a logistic regression" in methods
    [wave] = json.loads(exported["provenance.json"])["waves"]
    assert sum(cell["added"] for cell in wave["cells"]) == 50


def test_a_reviewer_gets_the_share_from_the_weights_alone(audit, exported):
    audited = pd.read_csv(io.BytesIO(exported["audited.csv"]))

    assert audited["weight"].sum() == pytest.approx(900)
    for row in audit.estimate()["shares"]:
        weight = audited.loc[audited["audited_answer"] == row["answer"], "weight"]
        assert weight.sum() / 900 == pytest.approx(row["estimate"])


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("covariates.csv", b",2015,", b",2035,", "in conclusions.json, but the tables give"),
        ("conclusions.json", b'"judged": 150', b'"judged": 151', "judged is 151"),
        ("provenance.json", b'"cluster": "thread"', b'"cluster": ""', "in conclusions.json"),
        ("labels.csv", b",0.9", b",0.1", "weight is"),
    ],
)
def test_the_check_recomputes_it(exported, tmp_path, file, old, new, message):
    with ZipFile(tmp_path / "changed.zip", "w") as archive:
        for name, content in exported.items():
            archive.writestr(name, content.replace(old, new) if name == file else content)

    assert message in " ".join(verify_export(tmp_path / "changed.zip").differences)


def test_a_name_holds_one_conclusion(audit):
    audit.load().draw().estimate("--save", "share")
    audit.estimate("--save", "share")

    with pytest.raises(CommandError, match="Another conclusion is called"):
        audit.estimate("--save", "share", "--by", "site")
    assert audit.study.conclusions.count() == 1


@pytest.mark.parametrize("design", ["balanced", "efficient", "random", "papers"])
def test_final_labels_by_paper_metadata_survive_the_export(db, tmp_path, design):
    corpus = make_corpus(papers=12, sentences=20)
    for number, paper in enumerate(corpus.papers.order_by("pk")):
        corpus.papers.filter(pk=paper.pk).update(year=2000 + number % 3 if number else None)
    size = 4 if design == "papers" else 40
    study = make_study(make_run(corpus), design=design, size=size, seats=1, verification="vera")
    grow_sample(study, plan_growth(study, "final_label", add=50))
    seat_as_before(study)
    simulate(study)
    query = Query(by="year", answer="gen/*")
    save_conclusion(study, "Trend", query)

    export_study(study, tmp_path / "set.zip")

    assert verify_export(tmp_path / "set.zip").differences == []
    [written] = json.loads(ZipFile(tmp_path / "set.zip").read("conclusions.json"))["Trend"][
        "trends"
    ]
    assert written["estimate"] is not None
    assert written == pytest.approx(estimate(study, query).conclusion.parts["trends"][0])
