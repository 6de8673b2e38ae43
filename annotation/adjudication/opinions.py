"""What everyone said about one item, laid out for the PI who must rule on it."""

from dataclasses import dataclass

from annotation.models import Assignment, Item, Judgement, Participant, Protocol
from annotation.stats.panels import implied_answer
from annotation.stats.tables import ItemRow, JudgementRow
from annotation.studies.cells import answer_in_words, value_in_words
from annotation.studies.sides import named_answer
from pipeline.schemes.answers import comparable, in_words
from pipeline.schemes.module import Answer, Module


@dataclass(frozen=True)
class Opinion:
    participant: Participant
    protocol: str
    is_flagged: bool
    words: str = ""
    """Empty while the seat has no answer."""
    comment: str = ""
    answer: Answer | None = None
    """What it stands for, if anything."""
    is_swapped: bool | None = None


@dataclass(frozen=True)
class Choice:
    """An answer that the PI can rule with one press."""

    typed: str
    words: str
    backers: int
    is_models: bool
    is_ruled: bool


def opinions_on(item: Item) -> list[Opinion]:
    module = item.study.scheme.module(item.module)
    seats = item.assignments.filter(round=1, is_lapsed=False).select_related(
        "batch__participant__account"
    )
    current = Judgement.objects.filter(assignment__in=seats, is_current=True)
    said = {judgement.assignment_id: judgement for judgement in current}
    return [
        _opinion(module, item, seat, said.get(seat.pk))
        for seat in seats.order_by("-protocol", "seat")
        if seat.pk in said or seat.is_flagged
    ]


def choices_for(item: Item, opinions: list[Opinion], ruling: Answer | None) -> list[Choice]:
    """Every option of a module that has options; otherwise each answer that someone gave."""
    module = item.study.scheme.module(item.module)
    counted = (o for o in opinions if not o.participant.exclusion_reason)
    given = [opinion.answer for opinion in counted if opinion.answer is not None]
    offered = module.values or [a for a in (item.answer, *given, ruling) if a is not None]
    distinct = {answer_in_words(module, answer): answer for answer in offered}
    return [
        Choice(
            typed=typed,
            words=named_answer(item.study.scheme, module, answer),
            backers=sum(comparable(module, other) == comparable(module, answer) for other in given),
            is_models=answer == item.answer,
            is_ruled=answer == ruling,
        )
        for typed, answer in distinct.items()
    ]


def _opinion(module: Module, item: Item, seat: Assignment, said: Judgement | None) -> Opinion:
    person = seat.batch.participant
    if said is None:
        return Opinion(person, seat.protocol, seat.is_flagged)
    row = ItemRow(item.module, "", 0, item.answer, item.seats)
    judged = JudgementRow(row.key, seat.protocol, str(person), said.value, said.correction)
    answer = implied_answer(module, row, judged)
    words = value_in_words(module, seat.protocol, said.value)
    if isinstance(said.value, list):
        words = in_words(module, said.value)
    if seat.protocol == Protocol.VERIFICATION and module.is_categorical and answer is not None:
        words += f", so {module.option(answer).name}"
    return Opinion(
        person, seat.protocol, seat.is_flagged, words, said.comment, answer, said.is_swapped
    )
