import pytest
from playwright.sync_api import expect

from tests.annotation.browser.test_judging import answers, open_screen, press, saved
from tests.factories import batch_of
from tests.pairs import pair_study

pytestmark = pytest.mark.any_database

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
CODE = "```\nif ready:\n    go()\n```\n\n"
LOADERS = "![a](/loaded.png) <img src='/loaded.png'>"
LONG = ("Explain it. " * 300, f"Alpha\n\n{CODE * 40}", f"Beta {LOADERS}\n\n" * 40)


@pytest.fixture
def screen(transactional_db, page_of):
    def open_as(protocol, rows, **options):
        pair_study(rows, reasoning=f"**Tidier** {LOADERS}\n\n" * 20, seats=1, **{protocol: "ann"})
        batch = batch_of("ann", "better")
        return open_screen(page_of(batch.participant.account, **options), batch), batch

    return open_as


def test_long_texts_stand_side_by_side_in_view_and_load_nothing(screen):
    page, _ = screen("verification", [LONG])
    sides = page.locator(".pair > .text").all()
    for part in (*sides, *map(page.locator, ("h1", ".lead", "#model", "#dock"))):
        expect(part).to_be_in_viewport(ratio=0.99)
    left, right = (side.bounding_box() for side in sides)
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    assert left["height"] > 200
    assert sides[0].locator("pre").first.inner_text().startswith("if ready:\n    go()")
    expect(page.locator("#reasoning strong").first).to_have_text("Tidier")
    expect(page.locator("#item :is(img, a)")).to_have_count(0)
    press(page, "ArrowDown")
    assert all(side.evaluate("box => box.scrollTop") > 0 for side in sides)


def test_the_key_names_the_side_on_screen(screen):
    page, batch = screen("independent", [("Why?", f"Alpha {n}", "") for n in range(4)])
    for seat in batch.assignments.order_by("position"):
        batch.assignments.filter(pk=seat.pk).update(is_swapped=seat.position % 2)
    open_screen(page, batch)
    expect(page.locator("#answers strong")).to_have_text(["1", "tie", "2"])
    expect(page.locator(".pair .caption")).to_have_text(["Response 1", "Response 2"])
    for key in "1212":
        expect(page.locator(".pair > .text").nth(2 - int(key))).to_contain_text("(empty)")
        press(page, key)
    saved(page, 4)
    assert answers(batch) == ["1"] * 4
    press(page, "ArrowLeft")
    expect(page.locator("#answers [aria-pressed=true] strong")).to_have_text("2")


def test_arabic_is_laid_out_right_to_left(screen):
    page, _ = screen("verification", [("@sam كيف الطقس اليوم؟", "- الطقس جميل", "Fine.")])
    bodies = page.locator(".text > :last-child")
    found = bodies.evaluate_all("all => all.map((one) => getComputedStyle(one).direction)")
    assert found == ["rtl", "rtl", "ltr"]


def test_on_a_phone_a_correction_is_chosen_beside_the_text_or_cancelled(screen):
    page, batch = screen("verification", [LONG], **PHONE)

    def smallest_target():
        boxes = [
            one.bounding_box() for one in page.locator("button:visible, #comment:visible").all()
        ]
        return min(min(box["width"], box["height"]) for box in boxes)

    page.locator(".stage").evaluate("stage => stage.scrollTo(0, stage.scrollHeight)")
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    assert smallest_target() >= 44
    page.get_by_role("button", name="Incorrect").tap()
    for part in ("h1", "#inputs", "#workspace"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#inputs").bounding_box()["height"] > 150
    assert smallest_target() >= 44
    page.get_by_role("button", name="Cancel").tap()
    expect(page.get_by_role("button", name="Incorrect")).to_be_visible()
    assert answers(batch) == []
