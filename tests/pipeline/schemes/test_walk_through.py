"""Runs the manual's commands as they are printed, with a stand-in model and simulated people."""

import json
import re
import shlex
from collections import Counter

import openpyxl
import pytest

from annotation.models import Study
from pipeline.models import Run
from tests.model_server import ModelServer
from tests.pipeline.schemes.conftest import DOCS

OPTIONS = {"topic": ["substance", "writing", "credit"], "severity": ["small", "large", "fatal"]}
TEXTS = [
    line.partition(",")[2].strip('"')
    for line in (DOCS / "examples/review-comments.csv").read_text().splitlines()[1:]
]


def answer_to(module, text):
    """No criticism in the last two texts, and each topic and severity twice over in the rest."""
    number = TEXTS.index(text)
    if module == "criticises":
        return "Yes" if number < 18 else "No"
    return OPTIONS[module][number % 3 if module == "topic" else number // 3 % 3]


def fill(path):
    """Everyone sides with the model, but independent answers have “large” for its “small”."""
    _, protocol, module, _ = path.stem.split("-")
    workbook = openpyxl.load_workbook(path)
    heading, *rows = workbook["Items"].iter_rows()
    headings = [cell.value.split(":")[0] for cell in heading]
    for row in rows:
        cells = dict(zip(headings, row, strict=True))
        own = answer_to(module, cells["Sentence"].value).replace("small", "large")
        cells["Your answer"].value = "Correct" if protocol == "verification" else own
    workbook.save(path)


def test_the_walk_through(manual, nlpgen, tmp_path, monkeypatch, transactional_db, pi_client):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").symlink_to(DOCS)
    printed = {}

    def respond(call):
        return f"It reads so.\nAnswer: {answer_to(call.module, call.sentence)}"

    with ModelServer(respond) as server:
        for block in re.findall(r"```sh\n(.*?)```", manual, re.S):
            lines = block.replace("\\\n", "").replace("http://localhost:8000/v1", server.url)
            for line in lines.splitlines():
                _, command, *arguments = shlex.split(line)
                printed[command] = nlpgen(command, *arguments)

    nlpgen("draw_sample", "--run=first", "--study=pilot", "--size=40")
    nlpgen("assign", "--study=pilot", "--protocol=verification", "--annotators=v1,v2,v3")
    nlpgen("assign", "--study=pilot", "--protocol=independent", "--annotators=i1,i2,i3")
    for _ in range(2):  # The later modules' blind batches open once the first is handed in.
        nlpgen("export_workbooks", "--study=pilot", "--output=workbooks")
        for path in (tmp_path / "workbooks").iterdir():
            fill(path)
        nlpgen("import_judgements", "workbooks", "--study=pilot")
    nlpgen("export_study", "--study=pilot", "--output=pilot.zip")
    assert nlpgen("verify_export", "pilot.zip").startswith("Verified pilot.zip")

    labels = Counter(Run.objects.get().results.values_list("label", flat=True))
    assert labels == {"no fault": 2, "mendable": 14, "blocking": 4}
    assert "blocking" in printed["analyse"]
    report = json.loads(nlpgen("report", "--study=pilot", "--format=json"))
    assert report["seats_filled"] == report["seats"] == 6 * (20 + 18 + 18)
    severity = report["modules"]["severity"]
    assert severity["verification"]["accuracy"] == 1
    assert severity["independent"]["accuracy"] == pytest.approx(12 / 18)
    # Two comments on substance are no longer small, which takes them from mendable to blocking.
    assert re.search(r"mendable +14/14 .* 12/14", nlpgen("report", "--study=pilot"))
    assert (tmp_path / "my-zones/prompts/zone.md").is_file()
    assert "blocking" in pi_client.get(f"{Study.objects.get().get_absolute_url()}dashboard/").text
