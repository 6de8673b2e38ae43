"""Giving a grown sample's new items to the people who judge the rest."""

from collections import defaultdict
from dataclasses import dataclass, field

from annotation.models import Batch, Protocol, Study
from annotation.studies.assigning import assign_by_module
from annotation.studies.seats import repeating, seatable
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted


@dataclass
class Seated:
    seats: int = 0
    empty: int = 0
    repeating: list[str] = field(default_factory=list)
    """The names of those who get no blind items for now."""

    def __str__(self) -> str:
        later = f" Assign {', '.join(self.repeating)} once their second round is handed in."
        later *= bool(self.repeating)
        if not self.seats:
            return f"Nobody has them yet: assign them under Annotators.{later}"
        left = f" Seats that they could not take: {self.empty:,}." * bool(self.empty)
        return f"The same people have {counted(self.seats, 'more judgement')} to make.{left}{later}"


def seat_as_before(study: Study, by: Account | None = None) -> Seated:
    """Blind seats go first, since they keep the same person's verification shut."""
    busy = repeating(study) & seatable(study)
    seated = Seated(repeating=sorted(map(str, busy)))
    batches = Batch.objects.filter(
        participant__study=study, participant__account__in=seatable(study), round=1, size__gt=0
    ).exclude(protocol=Protocol.INDEPENDENT, participant__account__in=busy)
    for protocol in (Protocol.INDEPENDENT.value, Protocol.VERIFICATION.value):
        who: dict[Account, list[str]] = defaultdict(list)
        for batch in batches.filter(protocol=protocol).select_related("participant__account"):
            who[batch.participant.account].append(batch.module)
        if who:
            allocation = assign_by_module(study, protocol, who, by=by)
            seated.seats += len(allocation.seatings)
            seated.empty += allocation.empty_seats
    return seated
