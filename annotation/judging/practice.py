"""Working through a module's practice items, as often as the pass mark requires."""

import random
from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction

from annotation.models import Batch, PracticeAnswer, PracticeItem
from pipeline.schemes.answers import checked, comparable


@dataclass(frozen=True)
class Practice:
    size: int
    is_passed: bool
    attempt: int
    remaining: list[PracticeItem]
    """What is left of this attempt."""
    last_score: int | None
    """How many were right in the last finished attempt."""

    @property
    def done(self) -> int:
        return self.size - len(self.remaining)


def practice_of(batch: Batch) -> Practice:
    study = batch.study
    items = list(study.practice_items.filter(module=batch.module).order_by("pk"))
    attempts: dict[int, dict[int, bool]] = defaultdict(dict)
    for answer in batch.participant.practice_answers.filter(item__in=items):
        attempts[answer.attempt][answer.item_id] = answer.is_right
    attempt = max(attempts, default=1)
    finished = [number for number in sorted(attempts) if len(attempts[number]) == len(items)]
    scores = [sum(attempts[number].values()) for number in finished]
    needed = (study.pass_mark or 0) * len(items)
    is_passed = not items or any(100 * score >= needed for score in scores)
    attempt += attempt in finished
    random.Random(f"{batch.participant_id}:{attempt}").shuffle(items)
    remaining = [item for item in items if item.pk not in attempts[attempt]]
    return Practice(len(items), is_passed, attempt, remaining, scores[-1] if scores else None)


def practice_due(batch: Batch) -> bool:
    """Switching practice on does not stop someone who has begun judging in the browser."""
    if not batch.study.asks_practice or batch.was_opened_in_browser:
        return False
    return not practice_of(batch).is_passed


@transaction.atomic
def answer_practice(
    batch: Batch, item: PracticeItem, attempt: int, value: object
) -> PracticeAnswer:
    """The first answer of an attempt stands, since the right one is shown after it."""
    module = batch.study.scheme.module(batch.module)
    answer = checked(module, value, module.judged_text(item.inputs))
    is_right = comparable(module, answer) == comparable(module, item.answer)
    practice = practice_of(batch)
    given, is_new = batch.participant.practice_answers.get_or_create(
        item=item,
        attempt=min(attempt, practice.attempt),
        defaults={"value": answer, "is_right": is_right},
    )
    so_far = batch.participant.practice_answers.filter(
        item__module=batch.module, attempt=given.attempt
    )
    if is_new and so_far.count() == practice.size:
        batch.participant.practice_attempts.create(
            module=batch.module,
            size=practice.size,
            right=so_far.filter(is_right=True).count(),
            pass_mark=batch.study.pass_mark,
        )
    return given
