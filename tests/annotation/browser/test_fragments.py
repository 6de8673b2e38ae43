import gzip

import pytest
from playwright.sync_api import expect

from annotation.models import PracticeAnswer
from annotation.onboarding.practice import set_practice
from pipeline.models import Sentence
from pipeline.schemes.loading import validated
from tests.annotation.browser.test_judging import answers, open_screen, press, ready, saved
from tests.factories import batch_of, make_corpus, make_run, make_study
from tests.fragments import CUT, FIRST, SECOND, SENTENCE, WHOLE, fragment

pytestmark = pytest.mark.any_database


def make_batch(protocol="independent", scheme="five-dimensions", answer=CUT):
    corpus = make_corpus(papers=1, sentences=3)
    Sentence.objects.update(text=SENTENCE)
    run = make_run(corpus, scheme=scheme, answer=lambda *_: {"fragments": answer})
    make_study(run, seats=1, **{protocol: "ann"})
    return batch_of("ann", "fragments")


@pytest.fixture
def batch(transactional_db):
    return make_batch()


def word(page, text):
    return page.locator(".word").get_by_text(text, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name)


def test_sentences_are_cut_and_tagged_by_keyboard(page_of, batch):
    page, scripts = page_of(batch.participant.account), []
    page.on("response", lambda r: r.request.resource_type == "script" and scripts.append(r))
    open_screen(page, batch)
    assert 0 < sum(len(gzip.compress(script.body())) for script in scripts) < 30_000

    press(page, "Enter")
    expect(page.locator(".prompt")).to_have_text("Choose the focus and evidence first.")
    press(page, "s", "q", "Enter")

    # The caret passes over the citation's comma, and the new fragment starts with the old tags.
    press(page, "s", "e", "i", "/")
    expect(page.get_by_role("slider")).to_have_attribute(
        "aria-valuetext", "Cut before “but <b>rain</b> may”"
    )
    press(page, "Enter", "n", "1", "q", "o")
    assert page.locator(".stage").evaluate("stage => stage.scrollHeight <= stage.clientHeight")
    press(page, "Enter")

    # Cutting comes first here: before “why”, which is then undone, and before “in”.
    press(page, "/", "w", "h", "Enter", "ArrowDown", "Delete")
    press(page, "/", "w", "ArrowLeft", "Escape", "/", "Home", "ArrowRight", "Enter")
    press(page, "s", "m", "r", "Enter", "Enter")
    expect(page.locator(".prompt")).to_contain_text("Fragments 1 and 2 have the same tags")
    press(page, "g", "Enter")
    saved(page, 3)
    third = [
        fragment("Yield rose", focus=["science", "methodology"], evidence=["E3"]),
        fragment(SENTENCE.removeprefix("Yield rose "), focus=["generic"], evidence=["E3"]),
    ]
    assert answers(batch) == [WHOLE, CUT, third]

    press(page, "ArrowLeft")
    expect(page.locator(".fragment-list tbody tr")).to_have_count(2)
    press(page, "s", "ArrowDown", "Delete", "Enter")
    saved(page, 3)
    assert answers(batch)[2] == [fragment(SENTENCE, focus=["methodology"], evidence=["E3"])]


def test_the_mouse_cuts_joins_and_tags_and_a_draft_survives_a_reload(page_of, batch):
    page = open_screen(page_of(batch.participant.account), batch)
    for name in ("science", "E2 cited", "increase"):
        button(page, name).click()
    word(page, "but").click()
    word(page, "not").click()
    button(page, "Join fragment 3").click()
    page.reload()
    ready(page)
    word(page, "may").click()
    expect(page.locator(".prompt")).to_have_text("Fragment 2 of 2")
    palette = page.locator(".palette")
    for name in ("negative", "1 possible", "E0 none"):
        button(palette, name).click()
    palette.get_by_role("group", name="Trend").get_by_role("button", name="none").click()
    press(page, "Enter")
    saved(page, 1)
    assert answers(batch) == [CUT]


def test_any_fragments_module_works_on_a_phone(page_of, transactional_db):
    voice = {"name": "voice", "title": "Voice", "options": [{"value": "own"}, {"value": "cited"}]}
    module = {"name": "fragments", "kind": "fragments", "dimensions": [voice]}
    module |= dict.fromkeys(("title", "question", "instructions"), "Whose?")
    scheme = validated({"name": "voices", "title": "Voices", "modules": [module]})
    batch = make_batch(scheme=scheme, answer=[{"text": SENTENCE, "voice": "own"}])
    phone = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
    page = open_screen(page_of(batch.participant.account, **phone), batch)
    word(page, "but").tap()
    press(page, "2")
    page.locator(".fragment-list tbody td").last.tap()
    button(page, "own").tap()
    assert page.locator(".fragment-list").evaluate("list => list.scrollWidth <= list.clientWidth")
    button(page, "Save and go on").tap()
    saved(page, 1)
    assert answers(batch) == [[{"text": FIRST, "voice": "cited"}, {"text": SECOND, "voice": "own"}]]


def test_fragments_are_practised_and_then_verified(page_of, transactional_db):
    batch = make_batch("verification")
    set_practice(batch.study, True, None, None)
    batch.study.practice_items.exclude(inputs__sentence__startswith="Caffeine").delete()
    page = page_of(batch.participant.account)
    page.goto(f"{batch.get_absolute_url()}practice/")
    press(ready(page), "s", "e", "n", "Enter")
    expect(page.locator(".model-answer")).to_contain_text("Trend decrease")
    expect(page.locator(".own-answer")).to_contain_text("Trend none")
    assert not PracticeAnswer.objects.get().is_right

    open_screen(page, batch)
    expect(page.locator(".word[data-number]")).to_have_text(["Yield", "but"])
    tags = ["science", "negative", "1 possible", "E0 none", "none"]
    expect(page.locator("#model tbody tr").last.locator("td")).to_have_text(tags)
    press(page, "1", "2")
    saved(page, 2)
    assert answers(batch) == [True, False]


def test_backspace_undoes_the_last_cut_and_then_goes_back(page_of, batch):
    page = open_screen(page_of(batch.participant.account), batch)
    press(page, "s", "e", "Enter")
    expect(page.locator("#number")).to_have_text("Item 2")
    press(page, "/", "Enter", "/", "Home", "Enter")
    starts = page.locator(".word[data-number]")
    expect(starts).to_have_text(["Yield", "rose", "but"])
    press(page, "Backspace")
    expect(starts).to_have_text(["Yield", "but"])
    press(page, "Backspace")
    expect(starts).to_have_count(0)
    expect(page.locator("#number")).to_have_text("Item 2")
    press(page, "Backspace")
    expect(page.locator("#number")).to_have_text("Item 1")
