"""The five-dimensions scheme from a model's replies to the exported figures."""

import csv
import json
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.models import Judgement, Participant, Study
from pipeline.models import Run, Sentence
from tests.factories import make_corpus, make_study
from tests.fragments import CUT, FIRST, SECOND, SENTENCE, WHOLE, fragment
from tests.model_server import MODEL, ModelServer

SCHEME = ("--scheme", "five-dimensions")
GENERIC = [fragment(SENTENCE, focus=["generic"])]
ANSWERS = {"ann": [CUT, WHOLE], "bob": [CUT, GENERIC], "cy": [WHOLE, WHOLE]}


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def exported(nlpgen, run, path):
    nlpgen("export_labels", "--run", run, "--output", path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [json.loads(row["fragments"] or "null") for row in csv.DictReader(file)]


def annotate(nlpgen, respond):
    make_corpus(papers=1, sentences=1)
    Sentence.objects.update(text=SENTENCE)
    with ModelServer(respond) as server:
        line = ("--engine", "llm", "--url", server.url, "--model", MODEL, "--passes", 1)
        nlpgen("annotate", "--corpus", "corpus", "--run", "run", *SCHEME, *line)
    return [call for call in server.calls if call.sentence == SENTENCE]


def test_a_models_fragments_survive_a_label_table(nlpgen, transactional_db, tmp_path):
    reply = f"It turns at “but”.\n**Answer:**\n```json\n{json.dumps(CUT, indent=2)}\n```"
    assert len(annotate(nlpgen, lambda call: reply)) == 1
    assert exported(nlpgen, "run", tmp_path / "one.csv") == [CUT]
    nlpgen("import_labels", tmp_path / "one.csv", "--corpus", "copy", "--run", "copy", *SCHEME)
    assert exported(nlpgen, "copy", tmp_path / "two.csv") == [CUT]


def test_fragments_that_miss_words_are_asked_for_again(nlpgen, transactional_db, tmp_path):
    def respond(call):
        if call.is_structured:
            return json.dumps({"reasoning": "Two claims.", "answer": CUT})
        return f"One claim.\nAnswer: {json.dumps([fragment(FIRST)])}"

    calls = annotate(nlpgen, respond)
    assert [call.is_structured for call in calls] == [False, False, True]
    schema = calls[-1].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["answer"]["items"]["required"] == list(CUT[0])
    assert exported(nlpgen, "run", tmp_path / "labels.csv") == [CUT]


@pytest.fixture
def run(nlpgen, tmp_path):
    rows = [["p", index, "results", SENTENCE, json.dumps(CUT)] for index in range(2)]
    labels = write(tmp_path / "labels.csv", "paper index section text fragments", rows)
    nlpgen("import_labels", labels, "--corpus", "corpus", "--run", "run", *SCHEME)
    return Run.objects.get()


@pytest.fixture
def study(nlpgen, run, tmp_path):
    rows = [
        ["independent", "fragments", "p", index, who, json.dumps(answer)]
        for who, answers in ANSWERS.items()
        for index, answer in enumerate(answers)
    ]
    rows += [["verification", "fragments", "p", index, "vera", not index] for index in range(2)]
    table = write(tmp_path / "said.csv", "protocol module paper index annotator value", rows)
    nlpgen("import_judgements", table, "--study", "study", "--run", "run")
    return Study.objects.get()


def report(nlpgen, *options):
    return json.loads(nlpgen("report", "--study", "study", "--format", "json", *options))


def test_the_report_has_the_five_tables(nlpgen, study):
    whole = report(nlpgen, "--reference-group", "ann")
    assert [found["accuracy"] for found in whole["modules"]["fragments"].values()] == [0.5, 0.5]
    found = whole["fragments"]["fragments"]
    assert list(found["distribution"]) == ["ann", "bob", "cy", "(model)"]
    assert found["distribution"]["bob"]["fragment_counts"] == {"1": 1, "2": 1}
    assert found["distribution"]["bob"]["tags"]["focus"]["generic"] == pytest.approx(1 / 3)
    pair = found["pairs"][1]
    assert (pair["annotators"], pair["fragment_count"]) == (["ann", "cy"], 0.5)
    assert (pair["lenient"]["focus"], pair["harsh"]["focus"]) == (1, 0.5)
    assert found["pooled"]["sentences"] == 6
    assert found["groups"]["others"] == ["bob", "cy"]
    polarity = {"no_majority": 0, "agree": 1, "disagree": 1, "others_split": 1}
    assert found["majorities"]["dimensions"]["polarity"] == polarity
    scores = {name: [s["score"] for s in by.values()] for name, by in found["scores"].items()}
    assert scores == {"reference": [None, 4.5, 2.5, 2.5], "majority": [5, 4.5, 2.5, 2.5]}

    text = nlpgen("report", "--study", "study", "--reference-group", "ann")
    assert ["bob", "4.50", "2", "4.50", "2"] in [line.split() for line in text.splitlines()]


def test_an_excluded_person_enters_no_measure(nlpgen, study):
    Participant.objects.filter(account__username="bob").update(exclusion_reason="Withdrew")
    found = report(nlpgen)["fragments"]["fragments"]
    assert list(found["distribution"]) == ["ann", "cy", "(model)"]
    assert found["majorities"] is None


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--reference-group", "vera"], "“vera” has tagged no fragments.*ann, bob, cy"),
        (["--reference-group", "ann", "--other-group", "ann"], "cannot be in both"),
        (["--other-group", "ann"], "Choose a reference group"),
    ],
)
def test_impossible_groups_are_refused(nlpgen, study, options, problem):
    with pytest.raises(CommandError, match=problem):
        report(nlpgen, *options)


def test_the_pi_chooses_groups_and_downloads_a_table(pi_client, client_of, study):
    url = reverse("study_fragments", args=[study.pk])
    assert url in pi_client.get(study.get_absolute_url()).text
    assert "majority against" not in pi_client.get(url).text
    chosen = {"reference": ["ann", "bob"], "others": "(model)"}
    assert "group is ann, bob; the others are (model)." in pi_client.get(url, chosen).text
    assert "cannot be in both" in pi_client.get(url, {**chosen, "others": "ann"}).text
    table = pi_client.get(f"{url}fragments-majorities.csv", chosen).getvalue().decode()
    assert "Focus,1,1,0,0" in table
    assert r"Focus & 1 & 1 & 0 & 0" in pi_client.get(f"{url}fragments-majorities.tex", chosen).text
    assert client_of(study.participants.first().account).get(url).status_code == 403


def test_verification_alone_gives_only_the_models_distribution(pi_client, run):
    study = make_study(run, seats=1, verification="vera")
    page = pi_client.get(reverse("study_fragments", args=[study.pk])).text
    assert "No independent answers yet" in page
    assert "Tag distribution" in page
    assert "Pairwise" not in page


def test_the_export_carries_the_measures_and_passes_its_check(nlpgen, study, tmp_path):
    nlpgen("export_study", "--study", "study", "--output", tmp_path / "set.zip")
    nlpgen("verify_export", tmp_path / "set.zip")
    with zipfile.ZipFile(tmp_path / "set.zip") as archive:
        assert b"All pairs of people & 6" in archive.read("tables/fragments-pairs-harsh.tex")
        assert "α" not in archive.read("methods.md").decode()
        assert b"ann and" not in archive.read("tables/all.tex")


def test_fragments_are_typed_into_a_workbook(nlpgen, run, tmp_path):
    make_study(run, seats=1, independent="ann")
    nlpgen("export_workbooks", "--study", "study", "--output", tmp_path / "books")
    (path,) = (tmp_path / "books").glob("*.xlsx")
    book = openpyxl.load_workbook(path)
    typed = (
        f"{FIRST} {{focus: S; evidence: 2; trend: +}}\n"
        f"{SECOND} {{focus: science; polarity: N; certainty: 1; evidence: E0}}"
    )
    for row in book["Items"].iter_rows(min_row=2):
        row[2].value = typed
    book.save(path)
    nlpgen("import_judgements", path, "--study", "study")
    assert [judgement.value for judgement in Judgement.objects.all()] == [CUT, CUT]
