"""Which of two compared fields a seat sees first.

Captions and buttons never move. In a swapped seat the two texts change places under them, and so
the two answers that name them do too. What is stored is always in the table's order.
"""

import random
from typing import Any

from annotation.models import Assignment, Protocol
from pipeline.schemes.answers import in_words
from pipeline.schemes.module import Answer, Module
from pipeline.schemes.scheme import Scheme
from pipeline.text.squash import squash


def has_random_order(module: Module, protocol: str) -> bool:
    """A verifier gets the model's order, to which its reasoning refers."""
    return protocol == Protocol.INDEPENDENT and bool(module.compares and module.compares.answers)


def draw_order(module: Module, protocol: str) -> bool | None:
    # Not from the study's seed, which is published: a table's better answer may always be first.
    return random.random() < 0.5 if has_random_order(module, protocol) else None


def seen_inputs(module: Module, seat: Assignment) -> dict[str, str]:
    return swapped(module, seat.item.inputs) if seat.is_swapped else seat.item.inputs


def swapped(module: Module, inputs: dict[str, str]) -> dict[str, str]:
    if not module.compares:
        return inputs
    first, second = module.compares.fields
    return inputs | {first: inputs[second], second: inputs[first]}


def sides_of(scheme: Scheme, module: Module) -> dict[Any, str]:
    """The two answers that name a field, each with its caption where that says more."""
    if not module.compares:
        return {}
    captions = (scheme.captions[name] for name in module.compares.fields)
    return {
        answer: "" if squash(caption) == squash(answer) else caption
        for answer, caption in zip(module.compares.answers, captions, strict=False)
    }


def named_answer(scheme: Scheme, module: Module, answer: Answer) -> str:
    words = in_words(module, answer)
    side = sides_of(scheme, module).get(words)
    return f"{words}: {side}" if side else words


def mirrored(module: Module, is_swapped: bool | None, value: Any) -> Any:
    """An answer in the seat's order as one in the table's, or the other way."""
    if not (is_swapped and module.compares and value in module.compares.answers):
        return value
    first, second = module.compares.answers
    return second if value == first else first
