"""Turns a module's passes into one answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Answer, Module


@dataclass(slots=True)
class Pass:
    """One try at one module. A failed pass has no answer, and does not vote."""

    answer: Answer | None
    reasoning: str = ""
    failure: str = ""
    reply_key: str = ""
    """Finds the raw reply, where a model gave one."""


@dataclass(slots=True)
class Vote:
    answer: Answer | None
    reasoning: str = ""
    is_tie: bool = False
    passes: list[Pass] = field(default_factory=list)


def vote(module: Module, passes: Sequence[Pass]) -> Vote:
    """The commonest answer; a tie goes to the earliest pass. With no valid pass there is none."""
    valid = [(comparable(module, p.answer), p) for p in passes if p.answer is not None]
    if not valid:
        return Vote(None, passes=list(passes))
    counts = Counter(side for side, _ in valid)
    most = max(counts.values())
    first = next(p for side, p in valid if counts[side] == most)
    return Vote(first.answer, first.reasoning, list(counts.values()).count(most) > 1, list(passes))


def passes_to_certainty(module: Module, passes: Sequence[Pass], most: int) -> int:
    """The fewest further passes, of `most` in all, that could put one answer out of reach."""
    counts = Counter(comparable(module, p.answer) for p in passes if p.answer is not None)
    leader, second, *_ = [*sorted(counts.values(), reverse=True), 0, 0]
    left = most - len(passes)
    return min(left, max(0, (second + left - leader) // 2 + 1))


Votes = Mapping[str, Vote]
"""One sentence's votes, for each module that was asked."""
