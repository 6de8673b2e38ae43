import pytest
from playwright.sync_api import expect

from pipeline.imports.tables.question import Question
from pipeline.scheme_store import add_scheme, current_version
from pipeline.schemes.files import files_at
from pipeline.schemes.loading import builtin, from_files
from pipeline.schemes.writing import to_files
from tests.factories import make_run, make_study
from tests.pairs import pair_scheme


def tone(kind="choice", answers=("rude", "kind")):
    meanings = dict.fromkeys(answers, "")
    return Question("Tone", "tone", "What is its tone?", kind, meanings, "", {}).scheme(())


@pytest.fixture
def change(pi_client):
    """Gives the scheme afterwards and the page's text. An answer is its old and its new name."""

    def send(scheme, module, answers=None, action="", **typed):
        scheme = scheme.model_copy(update={"name": "mine"})
        data = {"based_on": add_scheme(scheme, None)[0].version}
        if module:
            old = scheme.module(module)
            rows = answers or [(option.name, option.name) for option in old.options]
            data |= old.model_dump(include={"name", "title", "question", "kind", "instructions"})
            data |= {"was": [was for was, _ in rows], "answer": [name for _, name in rows]}
            data["meaning"] = [""] * len(rows)
        url = f"questions/{module}/{action}" if module else "new-question/"
        page = pi_client.post(f"/schemes/mine/{url}", data | typed, follow=True)
        return current_version("mine").scheme, page.text

    return send


@pytest.fixture
def reviews(folder):
    return from_files(files_at(folder))


def test_questions_and_answers_change_in_a_browser_and_a_study_keeps_its_own(page_of, pi):
    first = add_scheme(tone(), None)[0]
    study = make_study(make_run(scheme="tone"))
    page = page_of(pi)
    page.goto("/schemes/tone/")
    page.get_by_role("link", name="Edit Tone").click()
    page.get_by_label("Answer 2", exact=True).fill("polite")
    page.get_by_role("button", name="Add an answer").click()
    page.get_by_label("Answer 3", exact=True).fill("neutral")
    page.get_by_label("Move answer 3 up").click()
    expect(page.get_by_label("Answer 2", exact=True)).to_have_value("neutral")
    page.get_by_label("What answer 2 means").fill("neither")
    page.get_by_label("What answer 2 means").press("Enter")
    page.get_by_role("link", name="Add a question").click()
    scheme = current_version("tone").scheme
    assert scheme.label_names == list(scheme.modules[0].values) == ["rude", "neutral", "polite"]
    assert scheme.modules[0].instructions.endswith("- rude\n- neutral: neither\n- polite")
    assert scheme.modules[0].option("polite").aliases == ("kind",)

    page.get_by_label("Question", exact=True).fill("Is it a request?")
    page.get_by_label("Short name").fill("Request")
    page.get_by_label("Yes or no").check()
    page.get_by_role("button", name="Save").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove Tone").click()
    expect(page.get_by_text("New runs use tone (version 4)")).to_be_visible()
    scheme = current_version("tone").scheme
    assert (scheme.module_names, scheme.label({"request": True})) == (["request"], "Yes")
    study.refresh_from_db()
    assert study.scheme_version == study.run.scheme_version == first
    assert first.scheme == tone()


def test_saving_a_question_unchanged_makes_no_version(change, reviews):
    assert "Nothing differs" in change(reviews, "severity")[1]


def test_every_reference_follows_a_renamed_question(change):
    for module in (original := builtin("nlpgenx")).modules:
        changed, _ = change(original, module.name, name="renamed")
        assert "renamed" in changed.module_names
        assert from_files(to_files(changed)) == changed
        assert len(changed.practice) == len(original.practice)


def test_two_answers_swap_names_and_a_new_one_takes_a_third(change, reviews):
    answers = [("substance", "writing"), ("writing", "substance"), ("credit", "c"), ("", "credit")]
    scheme, said = change(reviews, "topic", answers)
    assert scheme.module("severity").when == {"criticises": True}
    labels = [
        scheme.label({"criticises": True, "topic": topic, "severity": "fatal"})
        for topic in scheme.module("topic").values
    ]
    assert labels == ["blocking", "mendable", "mendable", "credit"]
    assert "leads to a label of that name" in said


def test_a_removed_answer_takes_its_label_and_practice_items(change):
    zoning = builtin("zoning")
    [module], gone = zoning.modules, zoning.practice[0].answer
    scheme, said = change(zoning, "zone", [(v, v) for v in module.values if v != gone])
    assert len(scheme.labels) == len(zoning.labels) - 1
    assert gone not in [item.answer for item in scheme.practice]
    assert "went with it" in said


def test_a_yes_no_question_becomes_a_choice(change, reviews):
    answers = [("Yes", "Yes"), ("No", "No"), ("", "Unsure")]
    assert "make it a choice" in change(reviews, "criticises", answers)[1]
    scheme, _ = change(reviews, "criticises", answers, kind="choice")
    assert scheme.module("topic").when == {"criticises": "Yes"}
    assert scheme.label({"criticises": "No"}) == "no fault"


def test_compared_texts_keep_their_answers(change):
    scheme, _ = change(pair_scheme(), "better", [("1", "first"), ("2", "second")])
    assert scheme.modules[0].compares.answers == ("first", "second")
    typed = {"question": "Clear?", "title": "Better", "kind": "yes_no", "reads": ["prompt"]}
    added = change(scheme, "", **typed)[0].modules[1]
    assert (added.name, added.reads, added.compares) == ("better_2", ("prompt",), None)


@pytest.mark.parametrize(
    ("module", "changes", "reason"),
    [
        ("criticises", {"action": "remove/"}, "needed by “Topic”, “Severity”, the tree"),
        (
            "criticises",
            {"answers": [("No", "No"), ("", "?")], "kind": "choice"},
            "asked only after",
        ),
        ("topic", {"answers": [("credit", "a"), ("writing", "A")]}, "“A” is listed twice"),
        ("topic", {"answers": [("credit", "credit")]}, "List 2 to 60 answers"),
        ("topic", {"answers": [("credit", ""), ("writing", "b")]}, "An answer is empty"),
        ("topic", {"name": "severity"}, "Another question has the name severity"),
        ("topic", {"title": "Topic?", "based_on": 9}, "has changed since you opened"),
        ("", {"question": "Q?", "title": "topic", "kind": "yes_no"}, "has the short name"),
    ],
)
def test_a_refused_change_says_why_and_stores_nothing(module, changes, reason, change, reviews):
    scheme, said = change(reviews, module, **changes)
    assert reason in said
    assert scheme.modules == reviews.modules


def test_a_built_in_scheme_is_only_copied(pi_client):
    assert "Make a copy" in pi_client.get("/schemes/zoning/questions/zone/").text
