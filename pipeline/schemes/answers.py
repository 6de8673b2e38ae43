"""Checking, reading, writing and comparing one module's answers."""

import json
from collections.abc import Hashable

from nlpgen_site.errors import Refusal
from pipeline.schemes.fragments import checked_fragments, fragment_tags, fragments_in_words
from pipeline.schemes.module import Answer, Kind, Module
from pipeline.text.squash import squash

LONGEST_TEXT = 20_000
_YES_NO = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}


def checked(module: Module, value: object, sentence: str) -> Answer:
    """`value` as an answer to `module`, or a refusal if the scheme does not allow it."""
    if module.kind is Kind.FRAGMENTS:
        return checked_fragments(module, value, sentence)
    if module.kind is Kind.TEXT:
        if not isinstance(value, str) or not squash(value):
            raise Refusal("The answer must be some text.")
        if len(value) > LONGEST_TEXT:
            raise Refusal(f"The answer is longer than {LONGEST_TEXT:,} characters.")
        return value.strip()
    if isinstance(value, bool | str) and value in module.values:
        return value
    raise _not_an_option(module, value)


def read_yes_no(text: str) -> bool | None:
    """Yes or no as people and spreadsheets write them, or None if it is neither."""
    return _YES_NO.get(text.strip().casefold())


def from_cell(module: Module, cell: str, sentence: str) -> Answer:
    """The answer in a table cell: an option or its alias, a text, or fragments as JSON."""
    if module.kind is Kind.FRAGMENTS:
        try:
            return checked(module, json.loads(cell), sentence)
        except (ValueError, RecursionError):
            raise Refusal(f"{module.name} takes a JSON list of fragments.") from None
    if module.kind is Kind.TEXT:
        return checked(module, cell, sentence)
    if module.kind is Kind.YES_NO and (answer := read_yes_no(cell)) is not None:
        return answer
    written = " ".join(cell.casefold().split())
    # A spreadsheet turns the option 3 into 3.0.
    for spelling in (written, written.removesuffix(".0")):
        for option in module.options:
            if spelling in (name.casefold() for name in (option.name, *option.aliases)):
                return option.value
    raise _not_an_option(module, cell)


def to_cell(answer: Answer | None) -> str:
    if answer is None:
        return ""
    if isinstance(answer, list):
        return json.dumps(answer, ensure_ascii=False)
    return str(answer)


def in_words(module: Module, answer: Answer) -> str:
    if isinstance(answer, list):
        return fragments_in_words(module, answer)
    if not module.is_categorical:
        return str(answer)
    option = module.option(answer)
    return f"{option.name}: {option.words}" if option.words else option.name


def comparable(module: Module, answer: Answer) -> Hashable:
    """Two answers are the same, in a vote or against the model, when these are equal."""
    if isinstance(answer, list):
        return fragment_tags(module, answer)
    return squash(str(answer)) if module.kind is Kind.TEXT else answer


def _not_an_option(module: Module, value: object) -> Refusal:
    names = ", ".join(option.name for option in module.options)
    return Refusal(f"“{str(value)[:80]}” is not an answer to {module.name}, which takes: {names}.")
