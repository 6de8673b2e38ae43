"""A table of texts with one question is shown nothing that is about papers, or about a tree."""

import csv
import json
import os
import random
import re
from zipfile import ZipFile

import pytest

from annotation.models import Study
from tests.factories import accounts, make_study, simulate
from tests.whole.crawling import crawl, is_page, route_of

pytestmark = pytest.mark.any_database

MISFIT = re.compile(
    r".{0,30}(?:\b(?:paper|sentence|track|citation|venue|tree|final label|end to end)s?\b|R\(L\))",
    re.IGNORECASE,
)
# These describe the built-in schemes, or take in papers.
ABOUT_PAPERS = re.compile(
    r"/(glossary/|drafts/|corpora/import|runs/new/|schemes/($|nlpgenx|zoning|five-))"
)
WAYS_IN = ("Import papers", "Linear SVM, with words and neighbouring sentences")
# Tables of figures; a list may have a column that waits for a comment or a ruling.
READ_PAGE = """() => {
  const notOurWords = "#ways-in, code, script, .quote, .papers td, tbody [href*=adjudication]";
  document.querySelectorAll(notOurWords).forEach(e => e.remove());
  const labels = ["aria-label", "placeholder", "title", "alt"].flatMap(name =>
    [...document.querySelectorAll(`[${name}]`)].map(e => e.getAttribute(name)));
  const isEmpty = cell => cell && !cell.querySelector("svg, progress")
    && /^(—|$)/.test(cell.textContent.trim());
  const empty = [...document.querySelectorAll("table.figures, table.dense")].filter(table => {
    const rows = [...table.querySelectorAll("tbody tr")];
    return [...rows[0]?.cells ?? []].some((_, n) => rows.every(row => isEmpty(row.cells[n])));
  });
  return [[document.title, document.body.textContent, ...labels].join("\\n"),
          empty.map(table => table.tHead.textContent.replace(/\\s+/g, " "))];
}"""


def made_up(path):
    rng = random.Random(3)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            ["Text", "Prediction_gpt-4o", "Prediction_human", "Confidence_gpt-4o", "Feature_1"]
        )
        for number in range(80):
            truth = rng.random() < 0.5
            said = "polite" if truth == (rng.random() < 0.8) else "impolite"
            text = f"{'Please mend' if truth else 'Mend'} line {number}."
            table.writerow([text, said, int(truth), round(rng.uniform(0.5, 1), 2), number % 2])
    return path


@pytest.fixture
def imported(request, nlpgen, tmp_path):
    """What the command said."""
    path = made_up(tmp_path / "requests.csv")
    if real := getattr(request, "param", ""):
        path = request.getfixturevalue("shared") / "data/labelled" / real
    roles = "--text Text --label Prediction_gpt-4o --human Prediction_human"
    more = "--confidence Confidence_gpt-4o --random"
    return nlpgen("import_table", path, "--name", "polite", *roles.split(), *more.split())


def misfits(text):
    for words in WAYS_IN:
        text = text.replace(words, "")
    return MISFIT.findall(" ".join(text.split()))


def with_panels():
    people = {"verification": "ann bo", "independent": "cy di"}
    study = make_study(Study.objects.get().run, "panels", size=20, seats=2, **people)
    simulate(study)
    return study


@pytest.mark.parametrize("imported", ["", "politeness/politeness_dataset.csv"], indirect=True)
def test_every_page_fits(page_of, imported, pi, pi_client, nlpgen):
    with_panels()
    nlpgen("analyse", "--run", "polite")
    page, found, seen = page_of(pi), {}, set()
    for study in Study.objects.order_by("pk"):
        starts = study.get_absolute_url(), f"/runs/{study.run_id}/analysis/sections/"
        for url, response in crawl(pi_client, *starts):
            if url in seen or not is_page(response) or ABOUT_PAPERS.match(url):
                continue
            seen.add(url)
            page.goto(url)
            if folder := os.environ.get("NLPGEN_SCREENSHOTS"):
                name = re.sub(r"\W+", "-", url).strip("-")[:80] or "home"
                page.screenshot(path=f"{folder}/{name}.png", full_page=True)
            text, empty = page.evaluate(READ_PAGE)
            if faults := [*misfits(text), *empty]:
                found[url] = faults
    page.goto(f"/runs/new/?corpus={study.corpus_id}")
    assert page.locator("[name=scheme]:checked").input_value() == "polite"
    assert len(set(map(route_of, seen))) > 45
    assert not found, json.dumps(found, indent=1, ensure_ascii=False)


def test_an_annotators_pages_fit(page_of, imported, client_of):
    make_study(Study.objects.get().run, "open", size=10, seats=1, verification="ann")
    [ann] = accounts("ann")
    page = page_of(ann)
    urls = [url for url, response in crawl(client_of(ann), "/") if is_page(response)]
    assert any(url.endswith("/judge/") for url in urls)
    for url in urls:
        page.goto(url)
        assert misfits(page.evaluate(READ_PAGE)[0]) == [], url


def test_commands_and_the_audited_set_fit(imported, nlpgen, tmp_path):
    with_panels()
    said = {"import_table": imported, "analyse": nlpgen("analyse", "--run", "polite")}
    said["corpus"] = nlpgen("corpus", "list")
    for study in ("polite", "panels"):
        path = tmp_path / f"{study}.zip"
        for command, *more in (["report"], ["estimate"], ["export_study", "--output", path]):
            said[f"{command} {study}"] = nlpgen(command, "--study", study, *more)
        said[f"verify {study}"] = nlpgen("verify_export", path)
        with ZipFile(path) as archive:
            assert "charts/reliability.pdf" not in archive.namelist()
            for name in filter(re.compile(r"\.(md|tex)$").search, archive.namelist()):
                if not name.startswith("prompts/"):
                    said[f"{study} {name}"] = re.sub("`[^`\n]+`", "", archive.read(name).decode())
    assert {name: found for name, text in said.items() if (found := misfits(text))} == {}
    assert "Acc+" not in said["report panels"] + said["panels README.md"]
    assert "α" in said["report panels"]
    assert "α" not in said["report polite"] + said["polite README.md"]


def test_judgements_come_in_under_import_and_by_the_released_route(pi_client, nlpgen, tmp_path):
    path = made_up(tmp_path / "t.csv")
    nlpgen("import_table", path, "--name=n", "--text=Text", "--human=Prediction_human")
    url = Study.objects.get().get_absolute_url()
    assert 'type="file"' not in pi_client.get(f"{url}export/").text
    for address in ("import/", "export/upload/"):
        assert "Bring judgements in" in pi_client.post(url + address).text
