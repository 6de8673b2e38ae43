import csv
import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.models import Judgement, Study
from annotation.studies.population import RunColumns
from pipeline.imports.tables import storing
from pipeline.models import Corpus, Paper, Result, Run, Sentence
from pipeline.runs.deleting import delete_run
from pipeline.scheme_store import scheme_names

REQUESTS = [
    ["key", "Request", "gpt", "sure", "claude", "ann", "bo", "thread", "hedged"],
    ["a", "Could you help?", "polite", "0.9", "Polite", "1", "1", "t1", "1"],
    ["b", "Fix it.", "impolite", "0,5", "polite", "0", "", "t1", "0"],
    ["c", "Why?", "Polite.", "", "impolite", "0", "NA", "t2", ""],
    ["d", "Thanks!", "polite", "70%", "polite", "", "", "t2", "0"],
    ["e", "", "polite", "0.1", "polite", "1", "", "t2", "0"],
    ["f", "Well?", "", "", "polite", "1", "", "t3", "0"],
]
USUAL = ["--id", "key", "--text", "Request", "--label", "gpt"]


@pytest.fixture
def load(nlpgen, tmp_path):
    def run(rows, *options, name="N"):
        with (tmp_path / "t.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return nlpgen("import_table", tmp_path / "t.csv", "--name", name, *options)

    return run


def labels(run="N"):
    return dict(Result.objects.filter(run__name=run).values_list("sentence__paper__name", "label"))


def judged():
    columns = (
        "batch__participant__account__username",
        "item__module",
        "item__sentence__paper__name",
    )
    rows = Judgement.objects.values_list(*(f"assignment__{c}" for c in columns), "value")
    return set(rows)


def test_each_column_goes_where_its_role_says(load):
    more = ["--confidence", "sure", "--label", "claude", "--cluster", "thread"]
    said = load(REQUESTS, *USUAL, *more, "--human", "ann", "--human", "bo", "--random")

    assert labels() == {"a": "polite", "b": "impolite", "c": "polite", "d": "polite", "f": ""}
    assert labels("N-2")["c"] == "impolite"
    sure = Run.objects.get(name="N").results.order_by("pk").values_list("confidence", flat=True)
    assert list(sure) == [{"label": 0.9}, {"label": 0.5}, None, {"label": 0.7}, None]
    corpus = Corpus.objects.get()
    assert (corpus.covariates, corpus.cluster) == (["thread", "hedged"], "thread")
    assert Paper.objects.get(name="c").covariates == {"thread": "t2"}
    assert judged() == {
        ("ann", "label", "a", "polite"),
        ("ann", "label", "b", "impolite"),
        ("ann", "label", "c", "impolite"),
        ("bo", "label", "a", "polite"),
    }
    study = Study.objects.get(name="N")
    assert (study.design, study.size, study.reference) == ("random", 3, "independent")
    assert list(study.strata.values_list("population", "drawn")) == [(4, 3)]
    assert [item.seats["independent"] for item in study.items.order_by("pk")] == [2, 1, 1]
    assert {tuple(item.inputs) for item in study.items.all()} == {("request",)}
    for note in ("1 row with no text", "“1” as “polite”", "1 label by people", "“NA” (1)"):
        assert note in said


def test_rows_are_random_only_by_the_researcher_s_word(load, nlpgen, tmp_path):
    load(REQUESTS, *USUAL, "--human", "ann")
    load(REQUESTS, *USUAL, "--human", "ann", "--random", name="R")
    assert dict(Study.objects.values_list("name", "design")) == {"N": "imported", "R": "random"}
    nlpgen("export_study", "--study", "R", "--output", tmp_path / "r.zip")
    nlpgen("verify_export", tmp_path / "r.zip")
    with ZipFile(tmp_path / "r.zip") as archive:
        assert any(b"own statement" in archive.read(name) for name in archive.namelist())


def test_a_pair_of_answers_keeps_its_indentation_and_its_sides(load):
    rows = [
        ["prompt", "response1", "response2", "judge", "person"],
        ["Add.", "\n    x = 1\n    y = 2\n", "No.", "2", "2"],
        ["Add.", "", "Yes.", "1", "1"],
        ["Add.", "Yes.", "", "Tie", "0"],
    ]
    texts = [f"--text={heading}" for heading in rows[0][:3]]
    load(rows, *texts, "--label", "judge", "--human", "person", "--code", "response1")
    first = Sentence.objects.order_by("pk")[0]
    assert first.fields == {
        "prompt": "Add.",
        "response1": "    x = 1\n    y = 2",
        "response2": "No.",
    }
    scheme = Run.objects.get().scheme
    assert scheme.modules[0].values == ("1", "2", "Tie")
    assert scheme.modules[0].compares.answers == ("1", "2")
    assert [field.format for field in scheme.fields] == ["plain", "code", "plain"]
    assert sorted(value for *_, value in judged()) == ["1", "2", "Tie"]


def test_a_model_that_answered_fewer_questions_still_has_whole_rows(load):
    options = ["--label", "Tone=gpt", "--label", "hedge=hedged", "--label", "Tone=claude"]
    load(REQUESTS, "--text", "Request", *options)
    first, second = Run.objects.order_by("pk")
    assert (first.scheme.module_names, second.scheme.module_names) == (["tone", "hedge"], ["tone"])
    assert second.results.filter(is_complete=True).count() == 5


def test_lists_become_a_question_for_each_label(load):
    rows = [
        ["id", "text", "model", "person"],
        ["a", "One.", '["sport", "money"]', "['Sport']"],
        ["b", "Two.", "[]", ""],
        ["c", "Three.", '["sport"]', "[]"],
    ]
    load(rows, "--id", "id", "--text", "text", "--label", "topic=model", "--human", "topic=person")
    run = Run.objects.get()
    assert run.scheme.module_names == ["topic_sport", "topic_money"]
    assert [row[1:] for row in sorted(judged())] == [
        ("topic_money", "a", False),
        ("topic_money", "c", False),
        ("topic_sport", "a", True),
        ("topic_sport", "c", False),
    ]
    assert run.results.filter(is_complete=True).count() == 3


def test_people_alone_make_a_study_without_a_model(load, nlpgen):
    load(REQUESTS, "--text", "Request", "--human", "ann", "--human", "bo")
    assert not Run.objects.exists()
    assert len(judged()) == 5
    assert json.loads(nlpgen("report", "--study", "N", "--format", "json"))


def test_texts_alone_take_a_typed_question(load, nlpgen):
    typed = ["--question", "How rude?", "--answers", "mild<rude<vile"]
    load(REQUESTS, "--text", "Request", *typed, "--leave-out", "thread=T2")
    assert Paper.objects.count() == 3
    nlpgen("draw_sample", "--corpus", "N", "--scheme", "n", "--study", "S", "--design", "random")
    [module] = Study.objects.get().scheme.modules
    assert (module.question, module.kind) == ("How rude?", "ordinal")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text", "nothing"], "no column for “nothing”"),
        (["--label", "gpt"], "at least one column of texts"),
        ([*USUAL, "--id", "thread"], "row 3: the ID “t1” is also in row 2"),
        ([*USUAL, "--human", "gpt"], "named twice"),
        ([*USUAL, "--confidence", "thread"], "row 2: the confidence “t1”"),
        ([*USUAL, "--confidence", "other=sure"], "goes with no model’s label|No answers"),
        ([*USUAL, "--human", "other=ann"], "No column holds a model’s labels for “Other”"),
        ([*USUAL, "--model", "a", "--model", "b"], "--model “b” goes with no column"),
        ([*USUAL, "--random"], "Name them with --human"),
        (["--text", "Request", "--label", "thread", "--human", "ann"], "as in --read 1="),
    ],
)
def test_a_refusal_stores_nothing(load, options, message):
    with pytest.raises(CommandError, match=message):
        load(REQUESTS, *options)
    assert not Corpus.objects.exists()
    assert "n" not in scheme_names()


def test_an_interrupted_import_is_finished_by_the_same_line(load, monkeypatch):
    store, batches = storing._store_items, []

    def failing(*arguments):
        batches.append(arguments)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return store(*arguments)

    monkeypatch.setattr(storing, "ROWS_A_TRANSACTION", 2)
    monkeypatch.setattr(storing, "_store_items", failing)
    with pytest.raises(CommandError, match="Interrupted"):
        load(REQUESTS, *USUAL, "--human", "ann")
    assert Run.objects.get().is_importing
    with pytest.raises(CommandError, match="unfinished import of other rows"):
        load(REQUESTS[:3], *USUAL)
    load(REQUESTS, *USUAL, "--human", "ann")
    assert (len(labels()), len(judged()), Run.objects.get().done) == (5, 3, 5)
    with pytest.raises(CommandError, match="already a corpus"):
        load(REQUESTS, *USUAL)


def exported(nlpgen, tmp_path, *options):
    nlpgen(*options, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("texts", [["Text"], ["text"], ["text", "Parent post"]])
def test_fields_and_covariates_come_back_under_their_headings(load, nlpgen, tmp_path, texts):
    rows = [
        [*texts, "gpt", "sure", "section", "Year"],
        [*(f"=First {heading}." for heading in texts), "good", "0.25", "sport", "2020"],
        [*(f"Second {heading}." for heading in texts), "bad", "", "", "2021"],
    ]
    load(rows, *(f"--text={heading}" for heading in texts), "--label=gpt", "--confidence=sure")
    first, second = exported(nlpgen, tmp_path, "export_labels", "--run", "N")
    assert second[texts[-1]] == f"Second {texts[-1]}."
    wanted = {"Year": "2020", "section (covariate)": "sport", "label_confidence": "0.25"}
    assert wanted.items() <= first.items()

    nlpgen("import_labels", tmp_path / "out.csv", "--corpus", "C", "--run", "R", "--scheme", "n")
    nlpgen("export_run", "--run", "N", "--output", tmp_path / "n.zip")
    nlpgen("import_run", tmp_path / "n.zip", "--corpus", "D", "--run", "S")
    fields = Sentence.objects.order_by("pk").values_list("fields", flat=True)
    assert list(fields.filter(paper__corpus__name="C")) == list(fields)[:2]
    assert exported(nlpgen, tmp_path, "export_labels", "--run", "S") == [first, second]
    assert exported(nlpgen, tmp_path, "export_sentences", "--corpus", "N")[1]["Year"] == "2021"


@pytest.mark.parametrize("heading", ["2020", 'a "b".c', "größe %s"])
def test_covariates_can_be_added_and_searched(load, nlpgen, pi_client, tmp_path, heading):
    load(REQUESTS, *USUAL)
    with (tmp_path / "more.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", heading, "thread"], ["a", "1", ""], ["b", "null", "t9"]])
    assert "Covariates: " in nlpgen("import_metadata", tmp_path / "more.csv", "--corpus", "N")
    corpus, run = Corpus.objects.get(), Run.objects.get()
    assert (corpus.covariates[-1], corpus.revision) == (heading, 1)

    def found(covariate, value):
        url = reverse("found_sentences", args=[run.pk])
        response = pi_client.get(url, {"covariate": covariate, "value": value})
        lines = b"".join(response.streaming_content).decode().splitlines()
        return "".join(line[0] for line in lines[1:])

    assert [found(heading, value) for value in ("1", "null", "")] == ["a", "b", "cdf"]
    assert [found("thread", value) for value in ("t1", "t9")] == ["a", "b"]


def test_labels_can_come_later_in_a_sheet(load, nlpgen, tmp_path):
    def add(content, *options):
        (tmp_path / "sheet.csv").write_text(content)
        return nlpgen("add_labels", tmp_path / "sheet.csv", "--corpus", "N", *options)

    load(REQUESTS, *USUAL, "--human", "ann", "--random")
    said = add(
        "id,cy,llm\na,0,impolite\nb,1,\nzz,1,polite", "--name=M", "--label=llm", "--human=cy"
    )
    assert "1 row whose ID is not in the corpus, such as “zz”" in said
    assert labels("M") == {"a": "impolite", "b": ""}
    assert Study.objects.get(name="M").run.name == "N"
    assert nlpgen("score_run", "--study", "N", "--run", "M")

    add("paper,di\na,polite", "--name=N", "--human=di")
    assert ("di", "label", "a", "polite") in judged()
    assert Study.objects.get(name="N").items.get(sentence__paper__name="a").seats == {
        "independent": 2
    }
    for content, message in [
        ("id,ed\nd,polite", "not in the sample"),
        ("id,ed\nzz,polite", "No row has the ID"),
        ("id,ed\na,polite\na,impolite", "also in row 2"),
    ]:
        with pytest.raises(CommandError, match=message):
            add(content, "--name=N", "--human=ed")


@pytest.mark.parametrize(
    ("told", "sides"), [([], ()), (["--compare=reply_a=0,reply_b=1"], ("0", "1"))]
)
def test_three_codes_for_a_pair_are_no_scale(load, told, sides):
    rows = [["reply_a", "reply_b", "judge"], *([f"A{n}.", f"B{n}.", n] for n in range(3))]
    load(rows, "--text=reply_a", "--text=reply_b", "--label=judge", *told)
    [module] = Run.objects.get().scheme.modules
    assert (module.kind, module.compares.answers) == ("choice", sides)


def test_rows_that_are_left_out_add_no_answer(load):
    rows = [
        ["text", "gpt", "sure", "answer"],
        ["A.", "good", "n/a", "accept"],
        ["B.", "bad", "1", "accept"],
        ["C.", "odd", "1", "reject"],
        ["", "Total", "2", ""],
    ]
    said = load(
        rows, "--text=text", "--label=gpt", "--confidence=sure", "--leave-out=answer=reject"
    )
    assert Run.objects.get().scheme.modules[0].values == ("good", "bad")
    assert "Left out 1 row by the value of “answer”.\nLeft out 1 row with no text." in said


def test_a_value_to_leave_out_that_no_row_has_is_named(load):
    said = load(REQUESTS, *USUAL, *(f"--leave-out={p}" for p in ("thread=T3", "key=f", "key=Z")))
    assert said.count("No row has") == said.count("No row has “Z” in “key”") == 1


def test_a_deleted_run_leaves_no_covariates_on_disk(load, settings):
    load(REQUESTS, "--text", "Request", "--label", "gpt")
    RunColumns(Run.objects.get()).read_ahead()
    folder = settings.CACHES["columns"]["LOCATION"]
    assert any(folder.iterdir())
    delete_run(Run.objects.get(), None)
    assert not any(folder.iterdir())
