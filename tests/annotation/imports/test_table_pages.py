import csv
import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html
from playwright.sync_api import expect

from annotation.judging.controls import controls
from annotation.models import Judgement, Study
from nlpgen_site.models import Job
from nlpgen_site.uploads import keep_uploads
from pipeline.corpora.passages import passages
from pipeline.imports.tables.question import Question
from pipeline.models import Corpus, Run, Sentence
from pipeline.runs.results import votes_of
from pipeline.scheme_store import add_scheme, scheme_names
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
POSTS = [
    [
        "id",
        "post",
        "parent",
        "gpt_tone",
        "gpt_spam",
        "claude_tone",
        "claude_conf",
        "human_tone",
        "lang",
    ],
    ["a", "Thank you.", "Here it is.", "kind", "no", "kind", "0.5", "kind", "en"],
    ["b", "Buy this now.", "", "rude", "yes", "kind", "0.9", "rude", "en"],
    ["c", "Geh weg.", "Guten Tag.", "rude", "no", "rude", "0.7", "", "de"],
]
SAMPLE = {"name": "S", "design": "random", "size": 2, "seats": 1, "seed": 1, "create": ""}
SAMPLE |= {"modules": ["label", "topic_sport", "topic_money"]}


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


class Form:
    """The page that describes a table, with what it suggests."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self._take(client.get(url))

    def _take(self, response):
        self.page = html.fromstring(response.text).get_element_by_id("describe")
        self.typed = {
            name: (value or "").removeprefix("\n") for name, value in self.page.form_values()
        }

    def field(self, label):
        return self.page.xpath("//*[@aria-label=$label]", label=label)[0].name

    def change(self, labelled=(), **changes):
        """As the page is redrawn while it is filled in."""
        changes = {name.replace("_", "-", name[0] == "q"): v for name, v in changes.items()}
        changes |= {self.field(label): value for label, value in dict(labelled).items()}
        self._take(self.client.post(self.url, self.typed | changes, headers={"HX-Request": "true"}))
        return self

    def send(self):
        asked = self.page.xpath("//input[@type='text'][contains(@name, '-question')]/@name")
        worded = dict.fromkeys(asked, "Which?")
        return self.client.post(self.url, self.typed | worded)


@pytest.fixture
def form_for(pi_client, finish_jobs):
    def upload(content, name="shop_reviews.csv", url="/audit/", **more):
        job = pi_client.post(url, {"file": SimpleUploadedFile(name, content), **more}).url
        finish_jobs()
        return Form(pi_client, pi_client.get(job).url)

    return upload


def exported(nlpgen, tmp_path):
    nlpgen("export_labels", "--run", Run.objects.get().name, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_table_becomes_a_run_of_lone_texts(form_for, pi_client, finish_jobs, nlpgen, tmp_path):
    form = form_for(as_csv(REVIEWS)).change({"Role of index": "covariate"}, model0="gpt")
    form.change(q1_answers="negative: mostly blame\r\npositive")
    assert "Choose one." in form.send().text
    assert "shop-reviews" not in scheme_names()
    form.change(
        {"In GPT label, read “neg” as": "negative", "In GPT label, read “ERROR” as": " out"}
    )
    job = form.send().url
    assert form.send().url == job
    finish_jobs()

    page, run = pi_client.get(job, follow=True), Run.objects.get()
    assert page.redirect_chain[0][0] == f"/studies/new/?run={run.pk}&name=shop+reviews"
    for note in ("4 labelled texts", "1 row with no text", "2 rows with no label", "“ERROR” (1)"):
        assert note in page.text
    rows = exported(nlpgen, tmp_path)
    assert [(r["Review body"], r["label"], r["label_reasoning"], r["stars"]) for r in rows] == [
        ("Great kettle.", "positive", "Plain praise.", "4"),
        ("Great kettle.", "positive", "Praise again.", "3"),
        (LONG, "negative", "It lists faults.", "0"),
        ("It leaks.", "negative", "A fault.", "1"),
        ("Hmm.", "", "", "2"),
        ("Fine.", "", "", "2"),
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
def test_the_answers_are_filled_in_from_the_labels(form_for, labels, kind, answers):
    rows = [["gpt", "a"], *([label, f"This is text number {n}."] for n, label in enumerate(labels))]
    typed = form_for(as_csv(rows)).typed
    assert (typed["c1-role"], typed["q1-kind"]) == ("text", kind)
    assert typed["q1-answers"].split("\n") == (answers or [""])


def test_awkward_texts_labels_and_names_survive(form_for, finish_jobs):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Post ID", "post", "section"])
    for number, text in enumerate(TEXTS):
        workbook.active.append([number, text, ["=A1", "type: other"][number % 2]])
        for cell in workbook.active[number + 2][1:]:
            cell.data_type, cell.quotePrefix = "s", True
    workbook.save(content := io.BytesIO())
    form_for(content.getvalue(), "zoning.xlsx").change({"Role of section": "model"}).send()
    finish_jobs()
    run = Run.objects.get()
    assert (run.scheme.name, run.scheme.module_names) == ("zoning-2", ["label"])
    assert run.scheme.label_names == ["=A1", "type: other"]
    stored = dict(Sentence.objects.values_list("paper__name", "text"))
    # The table reader takes an apostrophe before a formula for the guard that it is in an export.
    assert stored == {str(n): text.removeprefix("'") for n, text in enumerate(TEXTS)}


def test_two_labels_can_stand_for_yes_and_no(form_for, finish_jobs):
    form = form_for(b"text,label\nYou utter fool.,toxic\nHello there.,clean\n").change(
        q1_kind="yes_no"
    )
    form.change({"In label, read “toxic” as": "Yes", "In label, read “clean” as": "No"}).send()
    finish_jobs()
    labels = dict(Run.objects.get().results.values_list("sentence__text", "label"))
    assert labels == {"You utter fool.": "Yes", "Hello there.": "No"}


def test_questions_models_and_people_are_sorted_out(form_for, finish_jobs):
    form = form_for(as_csv(POSTS))
    assert "This field is required" in form.send().text
    form.change(chosen="random", leave_out="lang").change(**{"out8-1": "on"}).send()
    finish_jobs()
    first, second = Run.objects.order_by("pk")
    assert (first.scheme.module_names, second.scheme.module_names) == (["tone", "spam"], ["tone"])
    assert list(first.results.values_list("confidence", flat=True)) == [None, None]
    assert second.results.first().confidence == {"tone": 0.5}
    study = Study.objects.get()
    assert (study.design, study.modules, study.items.count()) == ("random", ["tone"], 2)


def test_a_table_without_labels_takes_typed_questions(form_for, pi_client, finish_jobs):
    form = form_for(b"post\nHello there.\nGo away now.\n").change(q1_kind="yes_no").change(add="1")
    form.change(add="1").change(remove="2")
    job = form.change(q3_kind="several", q3_answers="sport\nmoney", q3_title="Topic").send().url
    finish_jobs()
    links = {a.text: a.get("href") for a in html.fromstring(pi_client.get(job).text).iter("a")}
    pi_client.post(links["Make a study"], SAMPLE)
    assert Study.objects.get().modules == ["label", "topic_sport", "topic_money"]
    assert pi_client.get(links["Start a run"]).context["form"]["scheme"].value() == "shop-reviews"


def test_a_sheet_adds_people_and_a_model(form_for, finish_jobs):
    form_for(as_csv(POSTS)).change(chosen="other").send()
    finish_jobs()
    sheet = [
        ["id", "llama_spam", "rater2_tone"],
        ["a", "1", "Rude"],
        ["b", "0", ""],
        ["z", "0", ""],
    ]
    form = form_for(as_csv(sheet), "later.csv", f"/audit/?corpus={Corpus.objects.get().pk}")
    form.change(chosen="other").send()
    finish_jobs()
    assert Run.objects.get(name="later").scheme.module_names == ["spam"]
    judged = Judgement.objects.filter(assignment__item__study__name="later")
    assert list(judged.values_list("assignment__item__answer", "value")) == [("kind", "rude")]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"c3-role": "covariate"}, "at least one column of text"),
        ({"q1_answers": "positive"}, "List 2 to 60 answers"),
        ({"q1_answers": "a\nA"}, "“A” is listed twice"),
        ({"c0-role": "id"}, "Only one column"),
        ({"c0-role": "id", "c1-role": "covariate"}, "cells repeat"),
        ({"c6-role": ""}, "Say what this column is"),
        ({"c6-role": "reasoning"}, "needs a model’s label of its own"),
        ({"name": "corpus"}, "already a corpus"),
    ],
)
def test_a_mistake_keeps_the_form(form_for, changes, message):
    make_corpus(papers=0)
    page = form_for(as_csv(REVIEWS)).change(**changes).send()
    assert message in page.text
    assert 'value="Which?"' in page.text


def test_a_table_that_cannot_be_read_says_why(pi_client, finish_jobs):
    job = pi_client.post("/audit/", {"file": SimpleUploadedFile("t.csv", b"text,label\n")}).url
    finish_jobs()
    assert "a header but no rows" in pi_client.get(job).text


def test_a_job_of_the_first_release_still_runs(pi, finish_jobs):
    question = Question("Old", "GPT label", "Which?", "choice", {"good": "", "bad": ""}, "", {})
    add_scheme(question.scheme([]), pi)
    arguments = {
        "upload": keep_uploads([SimpleUploadedFile("t.csv", as_csv(REVIEWS))]).name,
        "columns": {"text": "Review body", "label": "GPT label"},
        "readings": {"positive": "good", "neg": "bad"},
    }
    arguments |= {"name": "Old", "scheme": "old", "model": "", "by_id": pi.pk}
    Job.objects.create(work="pipeline.table_audit.jobs.table_job", arguments=arguments)
    finish_jobs()
    labelled = Run.objects.get().results.filter(is_complete=True)
    assert dict(labelled.values_list("sentence__text", "label")) == {
        "Great kettle.": "good",
        "It leaks.": "bad",
    }


def test_from_the_home_page_to_invitations(page_of, pi, finish_jobs):
    page = page_of(pi)
    page.goto("/")
    page.get_by_role("link", name="Upload texts and labels").click()
    file = {"name": "stars.csv", "mimeType": "text/csv", "buffer": as_csv(REVIEWS)}
    page.set_input_files("[type=file]", file)
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/jobs/*/")
    finish_jobs()
    page.get_by_label("Role of GPT label").select_option("covariate")
    expect(page.get_by_role("button", name="Add a question")).to_be_visible()
    page.get_by_label("Role of stars").select_option("model")
    expect(page.get_by_label("Answers", exact=True)).to_have_value("0\n1\n2\n3\n4")
    page.get_by_label("Answers", exact=True).fill("0\n1\n2\n3: delighted")
    expect(page.get_by_label("read “4” as")).to_have_value("")
    page.get_by_label("read “4” as").select_option("3")
    page.get_by_label("Question", exact=True).fill("How pleased is the writer?")
    expect(page.get_by_label("Preview")).to_contain_text("How pleased is the writer?")
    expect(page.get_by_label("Preview")).to_contain_text("3: delighted")
    page.get_by_role("button", name="Import the table").click()
    page.wait_for_url("**/jobs/*/")
    finish_jobs()
    page.get_by_role("button", name="Create the study").click()
    page.get_by_role("link", name="Assign annotators").click()
    page.get_by_label("New people").fill("a1, a2, a3")
    page.locator("[name=preview]").click()
    page.locator("[name=assign]").click()
    expect(page.get_by_text("Send these invitations")).to_be_visible()

    study = Study.objects.get(name="stars")
    assert dict(study.strata.values_list("answer", "drawn")) == {"0": 1, "1": 1, "2": 2, "3": 2}
    buttons = controls(study.scheme.modules[0], "independent")["buttons"]
    assert [button["keys"] for button in buttons] == [["0"], ["1"], ["2"], ["3"]]


def test_the_chosen_encoding_lasts_until_the_import(form_for, pi_client, finish_jobs):
    content = "text,label\nA café in Liège.,good\nA crêpe.,bad\n".encode("mac-roman")
    job = form_for(content, encoding="mac-roman").send().url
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


@pytest.mark.parametrize(
    ("width", "runs"),
    [(5, [["kind", "sport"], ["rude", "money"]]), (4, [["rude", "money"], ["kind"]])],
)
def test_a_run_holds_one_model_s_labels_in_any_order_of_columns(form_for, finish_jobs, width, runs):
    rows = [
        ["post", "gpt_tone", "claude_tone", "claude_topic", "gpt_topic"],
        ["Thank you.", "kind", "rude", "money", "sport"],
        ["Go away.", "rude", "kind", "sport", "money"],
    ]
    form_for(as_csv(row[:width] for row in rows)).send()
    finish_jobs()
    made, first = Run.objects.order_by("pk"), Sentence.objects.earliest("pk").pk
    said = [[vote.answer for vote in votes_of(run, [first])[first].values()] for run in made]
    assert said == runs


def test_a_table_with_no_text_says_so_before_the_questions_are_typed(form_for):
    form = form_for(as_csv([["text_id", "gpt_label"], ["a1", "kind"], ["b2", "rude"]]))

    assert "No column is a text yet" in form.page.text_content()
    form.change({"Role of text_id": "text"})
    assert "No column is a text yet" not in form.page.text_content()


def test_unlabelled_texts_lead_to_a_run_of_their_own_question(form_for, pi_client, finish_jobs):
    rows = [["post", "verdict"], ["Thank you so much for it.", "a"], ["Buy this one now.", "b"]]
    form = form_for(as_csv(rows), "posts.csv", url="/audit/?unlabelled=1")
    assert form.typed[form.field("Role of verdict")] == "covariate"
    form.change({"Role of post": "text"}, q1_kind="yes_no").send()
    finish_jobs()
    run_form = pi_client.get(pi_client.get("/").context["next"].url).context["form"]
    assert (run_form["scheme"].value(), run_form["engine"].value()) == ("posts", "llm")
