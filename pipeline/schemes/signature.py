"""A sentence's answers as one character a module.

Few distinct signatures occur in a run, so the database can count and filter 400,000 sentences by
any answer from one small index, in the same way on SQLite and PostgreSQL.
"""

import string

from pipeline.schemes.module import Answer, Answers, Module
from pipeline.schemes.scheme import Scheme

UNANSWERED = "-"
WRITTEN = "+"
_OPTION_MARKS = string.digits + string.ascii_letters


def mark(module: Module, answer: Answer | None) -> str:
    if answer is None:
        return UNANSWERED
    return _OPTION_MARKS[module.values.index(answer)] if module.is_categorical else WRITTEN


def encode(scheme: Scheme, answers: Answers) -> str:
    return "".join(mark(module, answers.get(module.name)) for module in scheme.modules)


def decode(scheme: Scheme, signature: str) -> dict[str, Answer]:
    """The answers again, with `WRITTEN` standing in for a text or fragments."""
    return {
        module.name: WRITTEN if found == WRITTEN else module.values[_OPTION_MARKS.index(found)]
        for module, found in zip(scheme.modules, signature, strict=True)
        if found != UNANSWERED
    }
