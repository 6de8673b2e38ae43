"""Everyone who joined a study by a link, with what tells careful work from careless."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from annotation.models import Judgement, PracticeAttempt, Study, Worker
from annotation.participants.record import Tally, tallies_by
from annotation.reports.cache import current_figures
from annotation.stats.annotators import agreements_with_others
from annotation.stats.figure import Figure, share, undefined
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.seats import held_seats
from annotation.studies.worker_status import Status, batches_by_worker, status_of

NO_FIGURE = undefined("There is nothing to count yet.")


@dataclass
class Row:
    worker: Worker
    status: Status
    is_late: bool
    """They completed their share after the time limit."""
    seats: int = 0
    """Those that they hold, without catch trials and without any that went back to the pool."""
    answered: int = 0
    uncounted: int = 0
    """Answers that are kept and paid, but whose seat had gone back to the pool."""
    tally: Tally = field(default_factory=Tally)
    agreement: Figure = NO_FIGURE
    practice: Figure = NO_FIGURE

    @property
    def id(self) -> str:
        return self.worker.participant.account.crowd_id or ""

    def answers_to(self, wanted: str) -> bool:
        """Part of their id, or all of the name that reports or exports give them."""
        person = self.worker.participant
        return wanted in self.id or wanted in (person.account.username, person.pseudonym.lower())

    @property
    def pace(self) -> float | None:
        return self.tally.pace

    @property
    def caught(self) -> Figure:
        return self.tally.caught


ORDERS: dict[str, Callable[[Row], float | str | None]] = {
    "joined": lambda row: row.worker.participant.number,
    "status": lambda row: row.status.value,
    "answered": lambda row: row.answered,
    "pace": lambda row: row.pace,
    "agreement": lambda row: row.agreement.value,
    "practice": lambda row: row.practice.value,
    "caught": lambda row: row.caught.value,
}


def workers_of(study: Study) -> list[Row]:
    """In the order of joining, with their status alone."""
    lapse_overdue(study)
    rows = []
    for worker, own in batches_by_worker(study).items():
        status = status_of(worker, own)
        is_late = any(batch.handed_in_at and batch.handed_in_at > worker.deadline for batch in own)
        rows.append(Row(worker, status, is_late and status == Status.COMPLETED))
    return rows


def table_of(study: Study) -> list[Row]:
    if not (rows := workers_of(study)):
        return []
    people = Worker.objects.filter(crowd__study=study).values("pk")
    seats = held_seats(study).filter(batch__participant__in=people)
    counts = Counter(seats.values_list("batch__participant", "is_lapsed", "is_answered"))
    judged = Judgement.objects.filter(assignment__batch__participant__in=people, is_current=True)
    tallies = tallies_by(study, judged, "assignment__batch__participant")
    tables = current_figures(study).tables
    protocols = {row.worker.crowd.protocol for row in rows}
    agreements = {protocol: agreements_with_others(tables, protocol) for protocol in protocols}
    marks: dict[int, list[bool]] = defaultdict(list)
    attempts = PracticeAttempt.objects.filter(participant__in=people)
    for who, right, size in attempts.values_list("participant", "right", "size"):
        marks[who] += [True] * right + [False] * (size - right)
    for row in rows:
        pk, name = row.worker.pk, row.worker.participant.account.username
        row.seats = counts[pk, False, False] + counts[pk, False, True]
        row.uncounted = counts[pk, True, True]
        row.answered = counts[pk, False, True] + row.uncounted
        row.tally = tallies[pk]
        row.agreement = agreements[row.worker.crowd.protocol].get(name, row.agreement)
        row.practice = share(marks[pk], row.practice.reason)
    return rows


def in_order(rows: list[Row], order: str) -> list[Row]:
    """`order` is one of `ORDERS`, or that after a minus. Those with no such figure come last."""
    key = ORDERS.get(order.removeprefix("-"), ORDERS["joined"])
    known = [row for row in rows if key(row) is not None]
    known.sort(key=key, reverse=order.startswith("-"))  # type: ignore[arg-type]
    return known + [row for row in rows if key(row) is None]
