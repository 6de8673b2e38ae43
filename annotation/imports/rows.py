"""A row of a judgement table or a workbook, and the verdict that it gives."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from annotation.models import Item, Judgement, Protocol
from annotation.stats.tables import ItemKey
from annotation.studies.cells import CANNOT_JUDGE, names_an_option, typed_answer
from annotation.studies.judgements import Verdict, checked_verdict
from annotation.studies.sides import mirrored
from nlpgen_site.errors import Refusal
from nlpgen_site.nouns import TEXTS, Nouns
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.module import Answer, Kind, Module

MOST_FAULTS_LISTED = 10
_IS_CORRECT = {"correct": True, "incorrect": False}


@dataclass(frozen=True, slots=True)
class Given:
    place: str
    """Its file and row."""
    source: str
    item: ItemKey
    protocol: str
    round: int
    annotator: str
    value: str
    """Empty for a seat that nobody has filled."""
    correction: str = ""
    comment: str = ""
    seats: int | None = None
    is_simulated: bool = False
    is_swapped: bool | None = None
    """A workbook's value is in the order that its row shows, and a table's in the table's."""

    @property
    def about(self) -> str:
        """Where the corpus is not at hand, a place that a table's row would give."""
        module, paper, index = self.item
        return f"{module} of “{paper}” (index {index})"

    def named(self, nouns: Nouns) -> str:
        _, paper, index = self.item
        if nouns == TEXTS and not index:
            return f"text “{paper}”"
        return f"{nouns.sentence} {index} of “{paper}”"


class Faults:
    """Gathers the bad rows, so that one attempt shows the user all that needs mending."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, place: str, cause: str) -> None:
        self._found.append(f"{place}: {cause}" if place else cause)

    @contextmanager
    def at(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.add(place, str(refusal))

    def refuse_if_any(self) -> None:
        if not self._found:
            return
        listed, rest = self._found[:MOST_FAULTS_LISTED], self._found[MOST_FAULTS_LISTED:]
        more = [f"And {len(rest):,} more."] if rest else []
        raise Refusal("\n".join([*listed, *more, "Nothing was imported."]))


def verdict_in(given: Given, module: Module, item: Item) -> Verdict:
    value = _value(given, module, item)
    if given.source == Judgement.Source.WORKBOOK:
        value = mirrored(module, given.is_swapped, value)
    if given.protocol == Protocol.INDEPENDENT or value is None:
        return checked_verdict(module, given.protocol, item, Verdict(value, None, given.comment))
    correction = _correction(given, module, item, value)
    is_bare_rejection = not value and correction is None and len(module.options) > 2
    if is_bare_rejection and given.source == Judgement.Source.TABLE:
        # Other tools do not ask for corrections. The report warns where α misses them.
        remark = checked_verdict(module, given.protocol, item, Verdict(None, None, given.comment))
        return replace(remark, value=False)
    return checked_verdict(module, given.protocol, item, Verdict(value, correction, given.comment))


def _value(given: Given, module: Module, item: Item) -> Answer | None:
    is_option = given.protocol == Protocol.INDEPENDENT and names_an_option(module, given.value)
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
        return typed_answer(module, cell, module.judged_text(item.inputs))
    except Refusal as refusal:
        if module.is_categorical:
            raise
        raise Refusal(f"{shortened(cell)} will not do. {refusal}") from None
