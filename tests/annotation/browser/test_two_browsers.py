"""One person works at random in two browsers. The model is a list of what they saw and did."""

import random
import re
from itertools import pairwise

import pytest

from tests.annotation.browser.test_judging import Line, open_screen, press, ready
from tests.annotation.browser.test_unsaved import batch_of_kind, write_comment

pytestmark = pytest.mark.any_database

SIZE, STEPS = 2, 45
# Each step waits for its requests to be dealt with, so that a seed always gives the same run.
COUNT_REQUESTS = """
window.requests = 0;
const send = fetch;
window.fetch = async (...request) => {
  requests += 1;
  try {
    const response = await send(...request);
    const reply = await response.json();
    return { status: response.status, json: async () => reply };
  } finally {
    setTimeout(() => (requests -= 1));
  }
};
"""
READ_SCREEN = """() => {
  const [one, shown] = [(id) => document.getElementById(id), (id) => !one(id).hidden];
  const pressed = document.querySelector("#answers [aria-pressed=true] span");
  return {
    number: Number(one("number").textContent.slice(5)),
    answer: one("written")?.value ?? pressed?.textContent,
    comment: one("comment").value,
    flagged: shown("flagged"),
    answered: shown("answered-before"),
    mark: shown("not-saved") ? one("not-saved").textContent : "",
    status: one("save-state").textContent,
    problem: one("problem").firstElementChild.textContent,
  };
}"""


def in_words(judgement):
    names = {True: "Correct", False: f"Incorrect should be {judgement.correction}"}
    return names.get(judgement.value, judgement.value), judgement.comment


class Browser:
    def __init__(self, page, batch, chance):
        self.page, self.chance, self.line = page, chance, Line()
        self.is_text = batch.protocol == "independent"
        self.changes = []
        """(item number, the answer and comment on screen before, those given)"""
        page.add_init_script(COUNT_REQUESTS)
        page.route("**/sync/", lambda route: self.line.carry(route))
        open_screen(page, batch)

    def look(self):
        self.page.wait_for_function("() => requests === 0", polling=5)
        return self.page.evaluate(READ_SCREEN)

    def visit(self, number):
        """Always arrives by an arrow. Gives None for an item that cannot be fetched."""
        press(self.page, "Escape", *["ArrowLeft"] * SIZE, *["ArrowRight"] * (number - 1))
        if self.look()["number"] != number and not self.line.is_down:
            press(self.page, *["ArrowLeft"] * SIZE, *["ArrowRight"] * (number - 1))
        screen = self.look()
        return screen if screen["number"] == number else None

    def note(self, screen, answer, comment):
        has_answer = screen["answered"] or screen["mark"]
        before = (screen["answer"], screen["comment"]) if has_answer else None
        self.changes.append((screen["number"], before, (answer, comment)))

    def answer(self, screen):
        if self.is_text:
            answer = f"Claim {self.chance.randrange(3)}."
            self.page.locator("#written").fill(answer)
            press(self.page, "Enter")
        else:
            keys, answer = self.chance.choice(
                [("1", "Correct"), *(("2" + k, f"Incorrect should be {g}") for k, g in GRADES)]
            )
            press(self.page, *keys)
        self.note(screen, answer, screen["comment"])

    def comment(self, screen):
        if not screen["answered"] and not screen["mark"]:
            return self.answer(screen)
        comment = f"Note {self.chance.randrange(10**6)}"
        write_comment(self.page, comment)
        return self.note(screen, screen["answer"], comment)

    def connect(self, is_up):
        self.line.is_down = not is_up
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def step(self):
        (action,) = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        if action == "connection":
            self.connect(self.line.is_down)
        elif action == "reload":
            self.page.reload()
            ready(self.page)
        elif action == "lose a receipt":
            self.line.receipts_to_lose = 1
        else:
            screen = self.look()
            if not screen["number"] or self.chance.random() < 0.5:
                screen = self.visit(self.chance.randint(1, SIZE))
            if screen and action == "flag":
                self.page.locator("#flag").dispatch_event("click")
            elif screen:
                getattr(self, action)(screen)
        # The page would try again after a while, in the middle of some other step.
        self.look()
        self.connect(not self.line.is_down)
        self.look()


GRADES = (("2", "fair"), ("3", "high"))
WEIGHTS = {"answer": 5, "comment": 4, "flag": 1, "connection": 2, "reload": 1, "lose a receipt": 1}


def history(batch, number):
    seat = batch.assignments.get(position=number - 1)
    return [in_words(judgement) for judgement in seat.judgements.order_by("revision")]


def assert_truthful(browser, batch):
    for number in range(1, SIZE + 1):
        if not (screen := browser.visit(number)):
            continue
        stored = history(batch, number)
        shown = (screen["answer"], screen["comment"]) if screen["answered"] else None
        if screen["mark"]:
            assert browser.line.is_down and "unsaved" in screen["status"]
        elif browser.line.is_down:
            # It cannot know of later changes, but what it calls answered was once stored.
            assert shown in (None, *stored)
        else:
            assert shown == (stored[-1] if stored else None)
            assert screen["flagged"] == batch.assignments.get(position=number - 1).is_flagged


@pytest.mark.parametrize(("kind", "seed"), [("ordinal", 1), ("ordinal", 2), ("text", 3)])
def test_each_browser_shows_what_is_stored_or_marks_it(page_of, transactional_db, kind, seed):
    batch, chance = batch_of_kind(kind, SIZE), random.Random(seed)
    browsers = [Browser(page_of(batch.participant.account), batch, chance) for _ in range(2)]
    browsers[1].connect(False)
    for _ in range(STEPS):
        chance.choice(browsers).step()
    for browser in browsers:
        assert_truthful(browser, batch)
    for browser in browsers:
        browser.line.receipts_to_lose = 0
        browser.connect(True)
        assert "unsaved" not in browser.look()["status"]

    changes = [change for browser in browsers for change in browser.changes]
    for browser in browsers:
        assert_truthful(browser, batch)
        refused = " ".join(re.findall(r"Not saved: items? ([\d, ]+)", browser.look()["problem"]))
        for number, given in {number: given for number, _, given in browser.changes}.items():
            assert given in history(batch, number) or str(number) in refused
    # Nothing was stored over an answer that its author had not seen.
    for number in range(1, SIZE + 1):
        assert history(batch, number)
        for before, after in pairwise([None, *history(batch, number)]):
            assert (number, before, after) in changes
