"""What an assignment would ask of each person, worked out before anything is created."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Avg, Count

from annotation.models import Batch, Judgement, Study
from annotation.studies.assigning import Roster, assign_by_name, people_in, plan_assignment
from annotation.studies.seats import usual_seats
from nlpgen_site.accounts.links import first_links
from nlpgen_site.models import Account

SECONDS_AN_ITEM = 30
"""An assumption for planning, and shown as one. A pilot gives the real pace."""
FEWEST_TIMED = 30


@dataclass(frozen=True)
class Effort:
    judgements: int
    hourly_rate: Decimal | None = None
    pace: float = SECONDS_AN_ITEM
    is_measured: bool = False

    @property
    def seconds(self) -> float:
        return self.judgements * self.pace

    @property
    def cost(self) -> float | None:
        return None if self.hourly_rate is None else float(self.hourly_rate) * self.seconds / 3600


def effort_for(study: Study, items: Mapping[str, int]) -> Effort:
    """Of so many more items in each module, at the study's own pace if it has one."""
    batches = Batch.objects.filter(participant__in=study.participants.real())
    judgements = sum(
        count * (sum(usual_seats(study, module).values()) or study.seats)
        for module, count in items.items()
    )
    timed = Judgement.objects.filter(assignment__batch__in=batches, active_ms__gt=0, revision=1)
    pace = timed.aggregate(count=Count("pk"), ms=Avg("active_ms"))
    if pace["count"] < FEWEST_TIMED:
        return Effort(judgements, study.hourly_rate)
    return Effort(judgements, study.hourly_rate, pace["ms"] / 1000, is_measured=True)


@dataclass(frozen=True)
class Cell:
    module: str
    is_allowed: bool
    count: int


@dataclass(frozen=True)
class Load:
    name: str
    cells: list[Cell]

    @property
    def total(self) -> int:
        return sum(cell.count for cell in self.cells)

    @property
    def seconds(self) -> int:
        return self.total * SECONDS_AN_ITEM


@dataclass(frozen=True)
class Workload:
    loads: list[Load]
    empty_seats: int
    catch_trials: int = 0
    """How many of the loads' items are catch trials."""
    resized: int = 0
    """How many items get another number of seats."""


def preview_workload(study: Study, protocol: str, roster: Roster, seats: int | None) -> Workload:
    names = people_in(roster)
    who = {account: roster[name] for account, name in names.items()}
    allocation = plan_assignment(study, protocol, who, seats)
    counts = Counter((seat.account_id, seat.item.module) for seat in allocation.seatings)
    counts += allocation.catch_trials
    loads = [
        Load(name, [Cell(m, m in roster[name], counts[account.pk, m]) for m in study.modules])
        for account, name in names.items()
    ]
    resized = len(allocation.resized) if seats else 0
    return Workload(loads, allocation.empty_seats, allocation.catch_trials.total(), resized)


def assign_and_invite(
    study: Study, protocol: str, roster: Roster, seats: int | None, by: Account
) -> tuple[int, list[tuple[Account, str]]]:
    """Gives the number of seats filled, and a link for each person who has no way in yet."""
    accounts, allocation = assign_by_name(study, protocol, roster, seats, by)
    return len(allocation.seatings), first_links(accounts, by)
