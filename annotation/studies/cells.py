"""Answers and verdicts as a table's cells hold them."""

from annotation.models import Protocol
from annotation.studies import fragment_notation
from pipeline.schemes.answers import from_cell, to_cell
from pipeline.schemes.module import Answer, Module

CORRECT, INCORRECT, CANNOT_JUDGE = "Correct", "Incorrect", "Cannot judge"


def field_column(name: str) -> str:
    """A field may well be called “answer” or “text”, as a table's own columns are."""
    return f"shown_{name}"


def value_as_cell(module: Module, value: Answer | None) -> str:
    """As a judgement table holds it."""
    return _unlike_options(module, "cannot_judge") if value is None else to_cell(value)


def value_in_words(module: Module, protocol: str, value: Answer | None) -> str:
    if value is None:
        return _unlike_options(module, CANNOT_JUDGE)
    if protocol == Protocol.VERIFICATION:
        return CORRECT if value else INCORRECT
    return answer_in_words(module, value)


def answer_in_words(module: Module, answer: Answer | None) -> str:
    """As a workbook shows it, and as `verdict_in` reads it again."""
    if answer is None:
        return ""
    if isinstance(answer, list):
        return fragment_notation.written(module, answer)
    return module.option(answer).name if module.is_categorical else str(answer)


def typed_answer(module: Module, text: str, sentence: str) -> Answer:
    """An answer as a person types it, in a form or a cell."""
    if fragment_notation.uses_notation(module, text):
        return fragment_notation.read(module, text, sentence)
    return from_cell(module, text, sentence)


def _unlike_options(module: Module, cannot_judge: str) -> str:
    """A scheme may have an answer of the same name."""
    return f"({cannot_judge})" if names_an_option(module, cannot_judge) else cannot_judge


def names_an_option(module: Module, cell: str) -> bool:
    return cell.casefold() in (option.name.casefold() for option in module.options)
