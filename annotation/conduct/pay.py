"""What each person has earned: their active time at the study's hourly rate."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import Count, Sum

from annotation.models import Judgement, Participant, Study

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
    """For everyone, including those who left or were excluded: they did the work."""
    whose = "assignment__batch__participant"
    current = Judgement.objects.filter(assignment__batch__participant__study=study, is_current=True)
    elsewhere = current.exclude(source=Judgement.Source.BROWSER)
    untimed = dict(elsewhere.values_list(whose).annotate(Count("pk")))
    people = study.participants.select_related("account").annotate(answers=Sum("batches__answered"))
    return [Payment(p, p.answers or 0, untimed.get(p.pk, 0)) for p in people.order_by("number")]


def payment_rows(study: Study) -> Iterator[tuple[object, ...]]:
    for payment in payments(study):
        person = payment.participant
        yield (
            *(str(person), person.pseudonym, payment.answers, payment.untimed),
            round(person.active_ms / MS_AN_HOUR, 4),
            *(study.hourly_rate, study.currency, payment.amount),
        )
