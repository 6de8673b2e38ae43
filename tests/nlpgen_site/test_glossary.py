import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nlpgen_site.glossary import TERMS

ROOT = Path(__file__).parents[2]


def test_the_manual_has_the_same_terms_and_meanings():
    rows = re.findall(r"^\| (.+?) \| (.+) \|$", (ROOT / "docs/glossary.md").read_text(), re.M)
    assert rows[2:] == list(TERMS.items())


def test_every_term_that_a_template_marks_is_defined():
    texts = (path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    marked = {name for text in texts for name in re.findall(r'{% term "(.+?)"', text)}
    assert {"seat", "α"} <= marked <= TERMS.keys()


@pytest.mark.any_database
def test_a_term_explains_itself_to_a_finger_and_to_a_keyboard(page_of, pi):
    page = page_of(pi, viewport={"width": 360, "height": 640}, has_touch=True)
    page.goto("/")
    term, meaning = page.get_by_role("button", name="scheme"), page.locator("#meaning")
    for press in (term.tap, lambda: term.press("Enter")):
        press()
        expect(meaning).to_have_text(TERMS["scheme"])
        expect(meaning).to_be_in_viewport(ratio=0.99)
        page.keyboard.press("Escape")
        expect(meaning).to_be_hidden()
