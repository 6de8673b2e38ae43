"""A fictional table in which the model's errors reverse the conclusion.

A town changes its bus timetable. Riders complain more afterwards, but with sarcasm, which the
made-up model takes for praise.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pipeline.tables import write_csv

ROWS_A_PERIOD = 500
PERIODS = {"old": (0.4, 0.05), "new": (0.6, 0.65)}
"""The share of comments that complain, and the share of complaints that are sarcastic."""

PLAIN = (
    "The {route} was {minutes} minutes late at {stop} on {day}.",
    "I waited {minutes} minutes at {stop} on {day}, and the {route} drove straight past.",
    "No seats on the {route} from {stop} on {day}. I stood for {minutes} minutes.",
    "The {route} left {stop} {minutes} minutes early on {day}, so I missed my shift.",
)
SARCASTIC = (
    "Lovely: {minutes} minutes on {day} to admire the shelter at {stop}. Thank you, {route}!",
    "Well done to the {route}, only {minutes} minutes late at {stop} on {day}. A new record.",
    "I do enjoy a {minutes}-minute walk from {stop}. So kind of the {route} not to come on {day}.",
    "Great to meet so many neighbours at {stop} on {day}, in {minutes} minutes without a {route}.",
)
CONTENT = (
    "The {route} got me to {stop} in {minutes} minutes on {day}. Very good.",
    "Thanks to the driver of the {route} on {day}, who helped me off at {stop}.",
    "Does the {route} still call at {stop} on {day} evenings? I have {minutes} minutes to change.",
    "No trouble at all on {day}: {minutes} minutes from {stop} on a warm, clean {route}.",
)
STOPS = ("Mill Lane", "the Corn Exchange", "Quarry Road", "the library", "Heron Bridge", "the pier")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
SPOTTED = {PLAIN: 0.95, SARCASTIC: 0.1, CONTENT: 0.04}
"""How often the model calls each kind a complaint."""


@dataclass(frozen=True)
class Comment:
    id: str
    text: str
    period: str
    is_complaint: bool
    model_says_so: bool


def comments() -> Iterator[Comment]:
    chance = random.Random(0)
    for first, (period, (complaining, sarcastic)) in enumerate(PERIODS.items()):
        for number in range(ROWS_A_PERIOD):
            kind = CONTENT
            if chance.random() < complaining:
                kind = SARCASTIC if chance.random() < sarcastic else PLAIN
            text = chance.choice(kind).format(
                route=f"number {chance.randint(1, 40)}",
                minutes=chance.randint(10, 45),
                stop=chance.choice(STOPS),
                day=chance.choice(DAYS),
            )
            name = f"comment-{first * ROWS_A_PERIOD + number + 1:04}"
            yield Comment(name, text, period, kind != CONTENT, chance.random() < SPOTTED[kind])


def write_comments(path: Path) -> Path:
    """As a researcher would have them: with the model's labels, and without the truth."""
    rows = ([c.id, c.text, c.period, "Yes" if c.model_says_so else "No"] for c in comments())
    write_csv(path, ["id", "comment", "timetable", "model"], rows)
    return path
