"""Whether blind annotators favour the one of two compared fields that they are shown first."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.stats.figure import Figure, share
from annotation.stats.tables import INDEPENDENT, JudgementRow, StudyTables
from pipeline.schemes.module import Module

NONE_CHOSEN = "No answer in a recorded order prefers one of the two."


@dataclass(frozen=True, slots=True)
class OrderEffect:
    module: Module
    first_chosen: Figure
    """Of the answers that prefer one of the two. It is a half where order does not matter."""
    p_value: float | None
    """The exact binomial test, two-sided. Each seat's order is its own toss of a coin, so the
    test holds however items and people differ."""
    when_first: Figure
    when_second: Figure
    """How often the table's first field was preferred, by where it stood."""
    by_annotator: dict[str, Figure]
    neither: int
    """Ties, and any other answer that names no field."""
    unrecorded: int
    """Imported with no order."""


def order_effects(tables: StudyTables) -> dict[str, OrderEffect]:
    """For the modules whose order is random, once they have a blind answer."""
    modules = (tables.scheme.module(name) for name in tables.modules)
    return {
        module.name: _effect(module, module.compares.answers, said)
        for module in modules
        if module.compares and module.compares.answers and (said := _counted(tables, module))
    }


def _counted(tables: StudyTables, module: Module) -> list[JudgementRow]:
    checks = {item.key for item in tables.items if item.is_catch}
    return [
        j
        for j in tables.judgements
        if j.item[0] == module.name and j.protocol == INDEPENDENT and j.round == 1
        if j.value is not None and j.annotator not in tables.excluded and j.item not in checks
    ]


def _effect(module: Module, answers: Sequence[str], said: list[JudgementRow]) -> OrderEffect:
    recorded = [j for j in said if j.is_swapped is not None]
    chosen = [j for j in recorded if j.value in answers]
    took_first: dict[str, list[bool]] = {}
    for j in chosen:
        took_first.setdefault(j.annotator, []).append((j.value == answers[0]) != j.is_swapped)
    first_chosen = share((took for own in took_first.values() for took in own), NONE_CHOSEN)
    when_first, when_second = (
        share((j.value == answers[0] for j in chosen if j.is_swapped == swapped), NONE_CHOSEN)
        for swapped in (False, True)
    )
    return OrderEffect(
        module=module,
        first_chosen=first_chosen,
        p_value=_against_a_half(first_chosen.hits, first_chosen.n) if chosen else None,
        when_first=when_first,
        when_second=when_second,
        by_annotator={who: share(took_first[who], NONE_CHOSEN) for who in sorted(took_first)},
        neither=len(recorded) - len(chosen),
        unrecorded=len(said) - len(recorded),
    )


def _against_a_half(hits: int, n: int) -> float:
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(hits, n - hits), n, 0.5)))
