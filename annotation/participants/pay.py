"""What each person has earned: their active time at the study's hourly rate."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import Count

from annotation.models import Judgement, Participant, SetAsideJudgement, Study

MS_AN_HOUR = 3_600_000
PAYMENT_HEADER = (
    *("annotator", "pseudonym", "answers", "untimed_answers"),
    *("active_hours", "hourly_rate", "currency", "amount"),
)


@dataclass(frozen=True)
class Payment:
    participant: Participant
    answers: int
    untimed: int
    """Answers that were not given in the browser, so that no time was counted for them."""

    @property
    def seconds(self) -> float:
        return self.participant.active_ms / 1000

    @property
    def amount(self) -> Decimal | None:
        return amount_for(self.participant)


def amount_for(participant: Participant) -> Decimal | None:
    rate = participant.study.hourly_rate
    if rate is None:
        return None
    return (rate * participant.active_ms / MS_AN_HOUR).quantize(Decimal("0.01"), ROUND_HALF_UP)


def payments(study: Study) -> list[Payment]:
    """For everyone and every answer, even those that enter no figure: the work was done."""
    real = study.participants.real()
    people = real.select_related("account").order_by("number").in_bulk()
    whose = "assignment__batch__participant"
    current = Judgement.objects.filter(assignment__batch__participant__in=real, is_current=True)
    set_aside = SetAsideJudgement.objects.filter(participant__in=real, was_current=True)
    answers, untimed = Counter[int](), Counter[int]()
    for person, source, count in (
        *current.values_list(whose, "source").annotate(Count("pk")),
        *set_aside.values_list("participant", "source").annotate(Count("pk")),
    ):
        answers[person] += count
        was_timed = source == Judgement.Source.BROWSER if source else people[person].active_ms
        untimed[person] += 0 if was_timed else count
    return [Payment(person, answers[pk], untimed[pk]) for pk, person in people.items()]


def payment_rows(study: Study) -> Iterator[tuple[object, ...]]:
    for payment in payments(study):
        person = payment.participant
        yield (
            *(str(person), person.pseudonym, payment.answers, payment.untimed),
            round(person.active_ms / MS_AN_HOUR, 4),
            *(study.hourly_rate, study.currency, payment.amount),
        )
