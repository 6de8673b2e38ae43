"""One typed question and its answers, as a scheme."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.utils.text import slugify

from nlpgen_site.errors import Refusal
from pipeline.imports.tables.columns import bare, plain
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.checks import TABLE_COLUMNS
from pipeline.schemes.loading import validated
from pipeline.schemes.module import LONGEST_OPTION, MOST_OPTIONS, Kind
from pipeline.schemes.scheme import Scheme

YES, NO = "Yes", "No"
Meanings = dict[str, str]
"""What each answer means, in the answers' order."""


def typed_answers(kind: str, typed: str, values: Iterable[str]) -> Meanings:
    """From lines of `answer` or `answer: meaning`. A label of the table may itself hold a colon."""
    if kind == Kind.YES_NO:
        return {YES: "", NO: ""}
    whole = sorted({plain(value) for value in values if ":" in value}, key=len, reverse=True)
    answers: Meanings = {}
    for line in filter(None, map(plain, typed.splitlines())):
        known = (name for name in whole if f"{line}:".startswith(f"{name}:"))
        name = next(known, None) or re.split(r":(?: |$)", line)[0].strip()
        if not 0 < len(name) <= LONGEST_OPTION or not name.isprintable():
            limit = f"An answer has 1 to {LONGEST_OPTION} printable characters"
            raise Refusal(f"{limit}, unlike {shortened(name)}.")
        if name.casefold() in map(str.casefold, answers):
            raise Refusal(f"“{name}” is listed twice.")
        answers[name] = line.removeprefix(name).strip(": ")
    if not 2 <= len(answers) <= MOST_OPTIONS:
        raise Refusal(f"List 2 to {MOST_OPTIONS} answers, one a line.")
    return answers


def answer_for(value: str, kind: str, answers: Meanings) -> str:
    """The answer that a label of the table plainly is, or "" if the PI must say."""
    if kind == Kind.YES_NO:
        return {True: YES, False: NO, None: ""}[read_yes_no(bare(value))]
    exact = [name for name in answers if name.casefold() == plain(value).casefold()]
    alike = exact or [name for name in answers if bare(name) == bare(value)]
    return alike[0] if len(alike) == 1 else ""


@dataclass(frozen=True)
class Question:
    title: str
    heading: str
    """Of the labels' column, after which the module is named."""
    wording: str
    kind: str
    answers: Meanings
    instructions: str
    readings: Mapping[str, str]
    """The answer that each label of the table stands for. Any other label is left out."""

    def scheme(self, taken: Collection[str]) -> Scheme:
        """With a label for each answer, and a name that is not `taken`."""
        name = _module_name(self.heading)
        options = [self._option(answer) for answer in self.answers]
        module = {
            "name": name,
            "kind": self.kind,
            "title": self.title,
            "question": self.wording,
            "instructions": self.instructions or self._plain_instructions(),
            "options": options,
        }
        paths = [
            {"label": answer, "when": {name: option["value"]}}
            for answer, option in zip(self.answers, options, strict=True)
        ]
        return validated(
            {
                "name": unused(slugify(self.title)[:50].strip("_-") or "audit", taken, "-"),
                "title": self.title,
                "summary": self.wording,
                "modules": [module],
                "labels": [{"name": n, "description": words} for n, words in self.answers.items()],
                "tree": {"paths": paths},
            }
        )

    def _option(self, answer: str) -> dict[str, Any]:
        """The table's other spellings are kept, so that the model's next table reads alike."""
        aliases = {
            alias.casefold(): alias
            for value, read_as in self.readings.items()
            if read_as == answer and plain(value).casefold() != answer.casefold()
            if len(alias := plain(value)) <= LONGEST_OPTION and alias.isprintable()
        }
        value = answer == YES if self.kind == Kind.YES_NO else answer
        return {"value": value, "words": self.answers[answer], "aliases": list(aliases.values())}

    def _plain_instructions(self) -> str:
        lines = [f"- {n}: {words}" if words else f"- {n}" for n, words in self.answers.items()]
        return "\n".join(["The possible answers are:", "", *lines])


def unused(name: str, taken: Collection[str], joint: str = " ") -> str:
    numbered = (f"{name}{joint}{number}" for number in count(2))
    return name if name not in taken else next(new for new in numbered if new not in taken)


def _module_name(heading: str) -> str:
    name = slugify(heading).replace("-", "_")[:40]
    is_fit = name[:1].isalpha() and column_key(name) not in map(column_key, TABLE_COLUMNS)
    return name if is_fit else "label"
