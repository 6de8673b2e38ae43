"""What a rule reads, and what it finds."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Finding:
    answer: bool | str
    rule: str
    reason: str
    """Quotes the words that the rule fired on, so that an annotator can judge it."""

    @property
    def reasoning(self) -> str:
        return f"Rule “{self.rule}”: {self.reason}."


Rule = Callable[[Doc, str], Finding]
"""Answers one module, from the parsed text and the sentences before it."""


class Cue:
    """Whole words to look for, in any case. Each argument is a regular expression."""

    def __init__(self, *patterns: str) -> None:
        self._pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)

    def find(self, text: str) -> str:
        """The first words that match, or ""."""
        match = self._pattern.search(text)
        return match.group().strip() if match else ""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
