import csv
import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html
from playwright.sync_api import expect

from annotation.judging.controls import controls
from annotation.models import Study
from pipeline.corpora.passages import passages
from pipeline.models import Run, Sentence
from pipeline.scheme_store import scheme_names
from tests.awkward import TEXTS
from tests.factories import make_corpus

LONG = "First paragraph.\n\n- one\n- two\n" + "And so on. " * 2000 + "The end."
REVIEWS = [
    ["paper", "index", "section", "Review body", "GPT label", "GPT explanation", "stars"],
    ["p", 0, "results", "Great kettle.", "positive", "Plain praise.", 4],
    ["p", 1, "results", "Great kettle.", "Positive", "Praise again.", 3],
    ["p", 2, "results", LONG, "negative", "It lists faults.", 0],
    ["p", 3, "results", "It leaks.", "neg", "A fault.", 1],
    ["p", 4, "results", "Hmm.", "ERROR", "", 2],
    ["p", 5, "results", "", "negative", "Nothing there.", 2],
    ["p", 6, "results", "Fine.", "", "", 2],
]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


class Form:
    """The second page, with what it suggests."""

    def __init__(self, client, content, name="shop_reviews.csv", **more):
        self.client = client
        self.url = client.post("/audit/", {"file": SimpleUploadedFile(name, content), **more}).url
        fields = html.fromstring(client.get(self.url).text).get_element_by_id("describe").fields
        self.typed = {name: (value or "").strip() for name, value in fields.items()}

    def send(self, **changes):
        return self.client.post(self.url, self.typed | {"question": "Which?"} | changes)


def exported(nlpgen, tmp_path):
    nlpgen("export_labels", "--run", Run.objects.get().name, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_table_becomes_a_run_of_lone_texts(pi_client, finish_jobs, nlpgen, tmp_path):
    form = Form(pi_client, as_csv(REVIEWS))
    chosen = [form.typed[field] for field in ("text", "label", "reasoning", "id", "name")]
    assert chosen == ["Review body", "GPT label", "GPT explanation", "", "shop reviews"]
    answers = "negative: mostly blame\r\npositive"
    assert "Choose one." in form.send(answers=answers).text
    assert "shop-reviews" not in scheme_names()
    job = form.send(answers=answers, read_3="negative", read_4=" out", model="gpt").url
    assert form.send().url == job
    finish_jobs()

    page, run = pi_client.get(job, follow=True), Run.objects.get()
    assert page.redirect_chain[0][0] == f"/studies/new/?run={run.pk}&name=shop+reviews"
    for note in ("4 labelled texts", "1 row with no text", "1 row with no label", "chose to leave"):
        assert note in page.text
    rows = [
        (r["text"], r["final_label"], r["gpt_label_reasoning"]) for r in exported(nlpgen, tmp_path)
    ]
    assert sorted(rows) == [
        (LONG, "negative", "It lists faults."),
        ("Great kettle.", "positive", "Plain praise."),
        ("Great kettle.", "positive", "Praise again."),
        ("It leaks.", "negative", "A fault."),
    ]
    stored = passages(Sentence.objects.values_list("pk", flat=True)).values()
    assert {(passage.context, passage.heading) for passage in stored} == {("", "")}
    negative = run.scheme.modules[0].options[0]
    assert (negative.words, negative.aliases) == ("mostly blame", ("neg",))
    assert run.settings["model"] == "gpt"


@pytest.mark.parametrize(
    ("labels", "kind", "answers"),
    [
        (["TRUE", "false", "yes"], "yes_no", []),
        (["Yes.", "**No**"], "yes_no", []),
        (["café", "Cafe\u0301.", "**ｂａｒ**", "bar", "bar"], "choice", ["bar", "café"]),
        (["1", "0.0"], "yes_no", []),
        (["yes", "no"] * 15 + ["error"], "yes_no", []),
        (["10", "2.0", "2", "-1"], "ordinal", ["-1", "2", "10"]),
        (["0", "1"] * 15 + ["2"], "ordinal", ["0", "1", "2"]),
        (["High", "low", "medium"], "ordinal", ["low", "medium", "High"]),
        (["spam", "ham", "ham", "Spam"], "choice", ["ham", "spam"]),
    ],
)
def test_the_answers_are_filled_in_from_the_labels(pi_client, labels, kind, answers):
    rows = [["b", "a"], *([label, f"This is text number {n}."] for n, label in enumerate(labels))]
    typed = Form(pi_client, as_csv(rows)).typed
    assert (typed["text"], typed["kind"], typed["answers"].splitlines()) == ("a", kind, answers)


def test_awkward_texts_labels_and_names_survive(pi_client, finish_jobs, nlpgen, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Post ID", "post", "section"])
    for number, text in enumerate(TEXTS):
        workbook.active.append([number, text, ["=A1", "type: other"][number % 2]])
        for cell in workbook.active[number + 2][1:]:
            cell.data_type, cell.quotePrefix = "s", True
    workbook.save(content := io.BytesIO())
    Form(pi_client, content.getvalue(), "zoning.xlsx").send()
    finish_jobs()
    run = Run.objects.get()
    assert (run.scheme.name, run.scheme.module_names) == ("zoning-2", ["label"])
    assert run.scheme.label_names == ["=A1", "type: other"]
    stored = dict(Sentence.objects.values_list("paper__name", "text"))
    # The table reader takes an apostrophe before a formula for the guard that it is in an export.
    assert stored == {str(n): text.removeprefix("'") for n, text in enumerate(TEXTS)}


def test_two_labels_can_stand_for_yes_and_no(pi_client, finish_jobs):
    form = Form(pi_client, b"text,label\nYou utter fool.,toxic\nHello there.,clean\n")
    form.send(kind="yes_no", read_0="Yes", read_1="No")
    finish_jobs()
    labels = dict(Run.objects.get().results.values_list("sentence__text", "label"))
    assert labels == {"You utter fool.": "Yes", "Hello there.": "No"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"reasoning": "Review body"}, "already chosen for something else"),
        ({"answers": "positive"}, "List 2 to 60 answers"),
        ({"answers": "a\nA"}, "“A” is listed twice"),
        ({"id": "paper"}, "Select a valid choice"),
        ({"label": ""}, "This field is required"),
        ({"name": "corpus"}, "already has this name"),
        ({"answers": "a\nb"} | {f"read_{n}": " out" for n in range(5)}, "would be left out"),
    ],
)
def test_a_mistake_keeps_the_form(pi_client, changes, message):
    make_corpus(papers=0)
    page = Form(pi_client, as_csv(REVIEWS)).send(**changes)
    assert message in page.text
    assert 'value="Which?"' in page.text


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"text,label\n", "a header but no rows"), (b"text\nHello\n", "has one column")],
)
def test_a_table_without_labels_is_refused(pi_client, content, message):
    assert message in pi_client.post("/audit/", {"file": SimpleUploadedFile("t.csv", content)}).text


def test_from_the_home_page_to_invitations(page_of, pi, finish_jobs):
    page = page_of(pi)
    page.goto("/")
    file = {"name": "stars.csv", "mimeType": "text/csv", "buffer": as_csv(REVIEWS)}
    page.set_input_files("[type=file]", file)
    page.get_by_role("button", name="Audit this table").click()
    page.get_by_label("The model’s label").select_option("stars")
    expect(page.get_by_label("Answers", exact=True)).to_have_value("0\n1\n2\n3\n4")
    page.get_by_label("Answers", exact=True).fill("0\n1\n2\n3: delighted")
    page.get_by_label("Read “4” as").select_option("3")
    page.get_by_label("Question", exact=True).fill("How pleased is the writer?")
    expect(page.get_by_label("Preview")).to_contain_text("How pleased is the writer?")
    expect(page.get_by_label("Preview")).to_contain_text("3: delighted")
    page.get_by_role("button", name="Import, then draw a sample").click()
    page.wait_for_url("**/jobs/*/")
    finish_jobs()
    page.get_by_role("button", name="Create the study").click()
    page.get_by_role("link", name="assigning").click()
    page.get_by_label("New people").fill("a1, a2, a3")
    page.locator("[name=preview]").click()
    page.locator("[name=assign]").click()
    expect(page.get_by_text("Send these invitations")).to_be_visible()

    study = Study.objects.get(name="stars")
    assert dict(study.strata.values_list("answer", "drawn")) == {"0": 1, "1": 1, "2": 2, "3": 2}
    buttons = controls(study.scheme.modules[0], "independent")["buttons"]
    assert [button["keys"] for button in buttons] == [["0"], ["1"], ["2"], ["3"]]


def test_the_chosen_encoding_lasts_until_the_import(pi_client, finish_jobs):
    content = "text,label\nA café in Liège.,good\nA crêpe.,bad\n".encode("mac-roman")
    form = Form(pi_client, content, encoding="mac-roman")
    job = form.send().url
    finish_jobs()
    assert "read as Mac Roman: “café”, “Liège”" in pi_client.get(job, follow=True).text
    assert {s.text for s in Sentence.objects.all()} == {"A café in Liège.", "A crêpe."}


def test_the_chosen_encoding_lasts_through_the_preview_and_a_dry_run(pi_client, finish_jobs):
    file = SimpleUploadedFile("a.csv", "Énoncé\nA crêpe.\n".encode("mac-roman"))
    given = {"corpus": "C", "files": file, "encoding": "mac-roman", "dry_run": "on"}
    preview = pi_client.post(reverse("import_papers"), given).url
    job = pi_client.post(preview, {"text": "Énoncé"}).url
    finish_jobs()
    assert "read as Mac Roman: “Énoncé”, “crêpe”" in pi_client.get(job).text
    pi_client.post(reverse("confirm_import", args=[job.split("/")[2]]))
    finish_jobs()
    assert Sentence.objects.get().text == "A crêpe."
