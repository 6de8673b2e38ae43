"""Verdicts as cells, and cells as verdicts."""

from dataclasses import replace

from annotation.exchange import fragment_notation
from annotation.exchange.given import Given
from annotation.models import Item, Judgement, Protocol
from annotation.studies.judging import Verdict, checked_verdict, subject_text
from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.schemes.answers import from_cell, read_yes_no, to_cell
from pipeline.schemes.module import Answer, Kind, Module

CORRECT, INCORRECT, CANNOT_JUDGE = "Correct", "Incorrect", "Cannot judge"
_IS_CORRECT = {"correct": True, "incorrect": False}


def verdict_in(given: Given, module: Module, item: Item) -> Verdict:
    value = _value(given, module, item)
    if given.protocol == Protocol.INDEPENDENT or value is None:
        return checked_verdict(module, given.protocol, item, Verdict(value, None, given.comment))
    correction = _correction(given, module, item, value)
    is_bare_rejection = not value and correction is None and len(module.options) > 2
    if is_bare_rejection and given.source == Judgement.Source.TABLE:
        # Other tools do not ask for corrections. The report warns where α misses them.
        remark = checked_verdict(module, given.protocol, item, Verdict(None, None, given.comment))
        return replace(remark, value=False)
    return checked_verdict(module, given.protocol, item, Verdict(value, correction, given.comment))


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
    return f"({cannot_judge})" if _is_option(module, cannot_judge) else cannot_judge


def _is_option(module: Module, cell: str) -> bool:
    return cell.casefold() in (option.name.casefold() for option in module.options)


def _value(given: Given, module: Module, item: Item) -> Answer | None:
    is_option = given.protocol == Protocol.INDEPENDENT and _is_option(module, given.value)
    if column_key(given.value) == column_key(CANNOT_JUDGE) and not is_option:
        return None
    if given.protocol == Protocol.INDEPENDENT:
        return _answer(module, item, given.value)
    is_correct = _IS_CORRECT.get(given.value.casefold(), read_yes_no(given.value))
    if is_correct is None:
        raise Refusal(
            f"{shortened(given.value)} does not say whether the model is correct. "
            "Write True or Correct, False or Incorrect, or cannot_judge."
        )
    return is_correct


def _correction(given: Given, module: Module, item: Item, is_correct: Answer) -> Answer | None:
    if not given.correction or module.kind not in (Kind.CHOICE, Kind.ORDINAL):
        return None
    correction = _answer(module, item, given.correction)
    if is_correct and correction != item.answer:
        raise Refusal(
            f"The model’s answer is accepted, yet corrected to {shortened(given.correction)}."
        )
    return correction


def _answer(module: Module, item: Item, cell: str) -> Answer:
    try:
        return typed_answer(module, cell, subject_text(item.inputs))
    except Refusal as refusal:
        if module.is_categorical:
            raise
        raise Refusal(f"{shortened(cell)} will not do. {refusal}") from None
