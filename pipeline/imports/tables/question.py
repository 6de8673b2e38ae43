"""Questions about a table's rows, and the scheme that they make."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.utils.text import slugify

from nlpgen_site.errors import Refusal
from pipeline.imports.tables.columns import bare, plain
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.checks import TABLE_COLUMNS
from pipeline.schemes.editing import answers_as_labels
from pipeline.schemes.loading import validated
from pipeline.schemes.module import LONGEST_OPTION, MOST_OPTIONS, NAME, Category, Kind
from pipeline.schemes.scheme import Scheme, TextField

YES, NO = "Yes", "No"
Meanings = dict[str, str]
"""What each answer means, in the answers' order."""


def typed_answers(kind: str, typed: str, values: Iterable[str]) -> Meanings:
    """From lines of `answer` or `answer: meaning`. A label of the table may itself hold a colon."""
    if kind == Kind.YES_NO:
        return {YES: "", NO: ""}
    whole = sorted({plain(value) for value in values if ":" in value}, key=len, reverse=True)
    answers = []
    for line in filter(None, map(plain, typed.splitlines())):
        known = (name for name in whole if f"{line}:".startswith(f"{name}:"))
        name = next(known, None) or re.split(r":(?: |$)", line)[0].strip()
        answers.append((name, line.removeprefix(name).strip(": ")))
    return checked_answers(answers, ", one a line")


def checked_answers(typed: Iterable[tuple[str, str]], how: str = "") -> Meanings:
    answers: Meanings = {}
    for name, meaning in typed:
        if not 0 < len(name) <= LONGEST_OPTION or not name.isprintable():
            limit = f"An answer has 1 to {LONGEST_OPTION} printable characters"
            raise Refusal(f"{limit}, unlike {shortened(name)}.")
        if name.casefold() in map(str.casefold, answers):
            raise Refusal(f"“{name}” is listed twice.")
        answers[name] = meaning
    if not 2 <= len(answers) <= MOST_OPTIONS:
        raise Refusal(f"List 2 to {MOST_OPTIONS} answers{how}.")
    return answers


def plain_instructions(answers: Meanings) -> str:
    """For a question that was given none."""
    lines = [f"- {name}: {words}" if words else f"- {name}" for name, words in answers.items()]
    return "\n".join(["The possible answers are:", "", *lines])


def answer_for(value: str, kind: str, answers: Meanings) -> str:
    """The answer that a label of the table plainly is, or "" if the PI must say."""
    if kind == Kind.YES_NO:
        return {True: YES, False: NO, None: ""}[read_yes_no(bare(value))]
    exact = [name for name in answers if name.casefold() == plain(value).casefold()]
    alike = exact or [name for name in answers if bare(name) == bare(value)]
    return alike[0] if len(alike) == 1 else ""


@dataclass(frozen=True)
class LabelColumn:
    """One model's or one person's labels for one question."""

    heading: str
    readings: Mapping[str, str]
    """The answer that each label stands for. Any other counts as no label."""
    reasoning: str = ""
    confidence: str = ""
    """Like `reasoning`, the heading of another column."""


@dataclass(frozen=True)
class Question:
    title: str
    heading: str
    """The module is named after it."""
    wording: str
    kind: str
    answers: Meanings
    instructions: str
    readings: Mapping[str, str]
    """The answer that each spelling stands for, which the scheme keeps for later tables."""
    models: tuple[LabelColumn, ...] = ()
    people: tuple[LabelColumn, ...] = ()
    is_listed: bool = False
    """Its cells are lists: Yes where one holds a label that is read so, and otherwise No."""
    compares: tuple[str, ...] = ()
    """The headings of two texts that stand side by side."""
    sides: tuple[str, ...] = ()
    """The answers that name the first and the second of those."""

    @property
    def name(self) -> str:
        name = self.heading if re.fullmatch(NAME, self.heading) else identifier(self.heading)
        is_fit = name[:1].isalpha() and column_key(name) not in map(column_key, TABLE_COLUMNS)
        return name if is_fit else "label"

    def scheme(self, taken: Collection[str]) -> Scheme:
        """Of this question alone, with a name that is not `taken`."""
        return scheme_of(unused(scheme_name(self.title), taken, "-"), self.title, [self], {})

    def module(self, fields: Mapping[str, TextField]) -> dict[str, Any]:
        pair = [fields[heading].name for heading in self.compares]
        return {
            "name": self.name,
            "kind": self.kind,
            "title": self.title,
            "question": self.wording,
            "instructions": self.instructions or plain_instructions(self.answers),
            "reads": [field.name for field in fields.values()] or ["sentence"],
            "options": [self._option(answer) for answer in self.answers],
            "compares": {"fields": pair, "answers": self.sides} if pair else None,
        }

    def value(self, answer: str) -> Category:
        return answer == YES if self.kind == Kind.YES_NO else answer

    def _option(self, answer: str) -> dict[str, Any]:
        """A spelling that could mean two answers is no alias of either."""
        meant = {name.casefold(): {name} for name in self.answers}
        for value, read_as in self.readings.items():
            meant.setdefault(plain(value).casefold(), set()).add(read_as)
        aliases = {
            alias.casefold(): alias
            for alias in map(plain, self.readings)
            if meant[alias.casefold()] == {answer} and alias.casefold() != answer.casefold()
            if len(alias) <= LONGEST_OPTION and alias.isprintable()
        }
        words = self.answers[answer]
        return {"value": self.value(answer), "words": words, "aliases": list(aliases.values())}


def scheme_of(
    name: str, title: str, questions: Sequence[Question], fields: Mapping[str, TextField]
) -> Scheme:
    """`fields` is by heading. A lone question's answers are also the scheme's labels."""
    declared: dict[str, Any] = {
        "name": name,
        "title": title,
        "fields": [field.model_dump() for field in fields.values()],
        "modules": [question.module(fields) for question in questions],
    }
    if len(questions) == 1:
        [only] = questions
        declared |= {"summary": only.wording, **answers_as_labels(validated(declared).modules[0])}
    return validated(declared)


def scheme_name(title: str) -> str:
    return slugify(title)[:50].strip("_-") or "audit"


def identifier(heading: str) -> str:
    return slugify(heading.replace(".", " ")).replace("-", "_")[:40]


def unused(name: str, taken: Collection[str], joint: str = " ") -> str:
    numbered = (f"{name}{joint}{number}" for number in count(2))
    return name if name not in taken else next(new for new in numbered if new not in taken)
