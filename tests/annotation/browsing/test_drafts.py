import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nlpgen_site.models import Job
from pipeline.browsing.pasted import read_pasted
from pipeline.models import Corpus, Draft, Run, Sentence, Trace
from pipeline.readers.extraction import extract
from pipeline.runs.dispatch import take_turn, waiting_runs
from tests.factories import make_run
from tests.model_server import ModelServer, plausible
from tests.pdfs import FIRST, LEFT, SECOND, lines, pdf

TEXT = "Larger models outperform smaller models. We thank the reviewers."


@pytest.fixture
def check(pi_client, finish_jobs):
    def post(**given):
        response = pi_client.post("/drafts/", {"scheme": "nlpgenx", "engine": "rules"} | given)
        if response.status_code != 302:
            return response
        assert "Waiting to start" in pi_client.get(response.url).text
        finish_jobs()
        while tasks := waiting_runs():
            take_turn(tasks[0].id)
        return pi_client.get(response.url)

    return post


def test_bare_generics_come_first_and_the_draft_stays_out_of_the_way(check, pi_client):
    page = check(text=TEXT)
    bare, unhedged = page.context["watched"]
    assert [line.sentence.index for line in bare.lines] == [0]
    assert (unhedged.lines, unhedged.count) == ([], 1)
    assert page.text.index("Bare generics") < page.text.index('id="text"')
    assert "Rule baseline" in page.text
    draft = Draft.objects.get()
    for url in ("/", "/corpora/", "/runs/", "/runs/?archived", "/runs/new/", "/studies/new/"):
        assert draft.run.name not in pi_client.get(url).text, url
    pi_client.post(f"/drafts/{draft.pk}/delete/")
    assert not any(model.objects.exists() for model in (Draft, Corpus, Run, Sentence, Trace))


def test_a_model_checks_an_upload_that_has_none_of_the_schemes_sections(check):
    file = SimpleUploadedFile("mine.md", f"# Mine\n\n## Oddities\n\n{TEXT}".encode())
    with ModelServer() as server:
        server.key = "sk-secret"
        page = check(file=file, engine="llm", url=server.url, key=server.key)
    assert "2 of 2 sentences checked" in page.text
    assert (page.context["failed"], str(Draft.objects.get())) == (0, "mine.md")
    assert "sk-secret" not in str(Job.objects.get().arguments)


def test_what_cannot_be_checked_says_why(check):
    assert "Paste some text" in check().text
    refused = check(text=TEXT, scheme="five-dimensions")
    assert "has no rules" in refused.text
    assert TEXT in refused.text
    assert not Draft.objects.exists()
    assert "content is not a PDF" in check(file=SimpleUploadedFile("a.pdf", b"Words.")).text


def test_a_pdf_is_checked_or_refused_in_words(check):
    content = pdf(lines(LEFT, 200, FIRST + SECOND))
    assert "the PDF is damaged" in check(file=SimpleUploadedFile("a.pdf", content[:80])).text
    assert "5 of 5 sentences checked" in check(file=SimpleUploadedFile("a.pdf", content)).text


@pytest.mark.parametrize("is_whole", [False, True])
def test_a_missing_section_is_named_if_the_check_goes_by_sections(check, is_whole):
    file = SimpleUploadedFile("mine.md", f"# Mine\n\n## Introduction\n\n{TEXT}".encode())
    page = check(file=file, every_sentence=is_whole)
    assert ("No abstract, results or discussion section" in page.text) is not is_whole


def test_a_trained_model_brings_its_own_scheme(check, nlpgen):
    make_run(scheme="zoning", name="zones")
    nlpgen("train", "--run=zones", "--model=zoner", "--method=naive-bayes")
    page = check(text=TEXT, engine="trained", trained_model="zoner")
    assert "2 of 2 sentences checked" in page.text
    assert "under zoning, with zoner" in page.text


LINES = [
    "Larger models outperform smaller models",
    "We thank the reviewers.",
    "Figure 1: Transformers generalise better than LSTMs.",
    "Funding drives research",
    "Results and models differ",
    "2 Models fail",
    "paper\tindex\ttext",
    "Scaling helps",
]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n"])
def test_every_pasted_line_is_a_sentence(gap):
    assert sentences_of(gap.join(LINES)) == [line.replace("\t", " ") for line in LINES]


def sentences_of(text):
    return [sentence.text for sentence in extract(read_pasted(text, "draft")).sentences]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Abstract\nWe win.\n\nReferences\nModels fail.", ["We win.", "Models fail."]),
        (
            "# Funding drives research\n2 Related work\nWe win.",
            ["Funding drives research", "We win."],
        ),
        ("We win.\n\nConclusion", ["We win.", "Conclusion"]),
        (
            "# LLMs *cannot* reason\n\n## Results\n- We win\n- ![Models fail](a.png)\n\n---",
            ["LLMs cannot reason", "We win", "Models fail"],
        ),
        (
            "Larger models outperform the smaller models in\nall of the tasks that were set by "
            "Smith and\nJones. We thank the reviewers for reading\nit.",
            [
                "Larger models outperform the smaller models in all of the tasks that were set by "
                "Smith and Jones.",
                "We thank the reviewers for reading it.",
            ],
        ),
    ],
)
def test_pasted_headings_markdown_and_wrapped_lines(text, sentences):
    assert sentences_of(text) == sentences


def test_a_pasted_heading_above_a_title_is_still_shown():
    assert extract(read_pasted("Abstract\n# Models fail", "draft")).outline == [["Abstract"]]


def test_a_pasted_claim_is_found_without_its_full_stop(check):
    page = check(text="\n\n".join(LINES))
    assert "8 of 8 sentences checked" in page.text and "left out" not in page.text
    assert LINES[0] in [line.sentence.text for line in page.context["watched"][0].lines]


def test_the_page_says_what_was_not_checked(check):
    with ModelServer() as server:
        server.respond = lambda call: "Mumble." if "Larger" in call.sentence else plausible(call)
        page = check(file=SimpleUploadedFile("a.txt", TEXT.encode()), engine="llm", url=server.url)
    assert "1 of 2 sentences checked" in page.text
    assert "None was found in the 1 sentence checked" in page.text
    assert "caption, table or reference was left out" in page.text


def test_the_encoding_is_an_uploads_and_never_a_pasted_texts(check):
    text = "The café serves a crêpe to every owl."
    page = check(file=SimpleUploadedFile("a.txt", text.encode("mac-roman")), encoding="mac-roman")
    assert text in page.text and "read as Mac Roman" in page.text
    page = check(text=text, encoding="mac-roman")
    assert text in page.text and "read as" not in page.text


@pytest.mark.parametrize(
    "text",
    [
        "Larger models outperform smaller models\nmBERT transfers across languages.",
        "Larger models outperform smaller models\nword2vec encodes analogies.",
        "larger models outperform smaller models\nscaling helps in every language\nmodels fail",
        "Larger models outperform smaller models\n\nscaling helps.",
    ],
)
def test_pasted_claims_stay_apart(text):
    assert sentences_of(text) == [line for line in text.splitlines() if line]


def test_a_blank_line_parts_claims_in_wrapped_text_too():
    text = "Larger models outperform the smaller mod-\nels in all tasks\u00a0we set. Models fail"
    assert sentences_of(f"{text}\n\nscaling helps") == [
        "Larger models outperform the smaller models in all tasks we set.",
        "Models fail",
        "scaling helps",
    ]


def test_the_page_says_that_lines_were_joined(check):
    page = check(text="Larger models outperform smaller models\nscaling helps.")
    assert "At 1 line break" in page.text and "smaller models / scaling helps." in page.text
    assert "line break" not in check(text="\n".join(LINES)).text
