"""One annotator's record in a study."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median

from django.db.models import QuerySet

from annotation.models import Batch, Judgement, Participant, Protocol, SetAsideJudgement, Study
from annotation.onboarding.catch_trials import is_caught
from annotation.reports.cache import current_figures
from annotation.stats.annotators import agreement_with_others
from annotation.stats.figure import Figure, share
from annotation.studies.redacting import renamed
from pipeline.schemes.module import Module


@dataclass
class Tally:
    """Some of a person's current judgements."""

    times_ms: list[int] = field(default_factory=list)
    verdicts: list[bool] = field(default_factory=list)
    """On the sample's items, under verification."""
    catches: list[bool] = field(default_factory=list)
    cannot_judge: int = 0

    @property
    def pace(self) -> float | None:
        """The median seconds an item."""
        return median(self.times_ms) / 1000 if self.times_ms else None

    @property
    def acceptance(self) -> Figure:
        return share(self.verdicts, "Nothing is verified yet.")

    @property
    def caught(self) -> Figure:
        return share(self.catches, "No catch trial is answered yet.")

    def add(
        self,
        protocol: str,
        is_catch: bool,
        value: object,
        active_ms: int | None,
        known_answer: object = None,
    ) -> None:
        if active_ms:
            self.times_ms.append(active_ms)
        if is_catch:
            self.catches.append(is_caught(value, known_answer))
        elif value is None:
            self.cannot_judge += 1
        elif protocol == Protocol.VERIFICATION:
            self.verdicts.append(bool(value))


@dataclass(frozen=True)
class PracticeResult:
    module: Module
    attempts: list[tuple[int, int]]
    """How many were right, and how many were answered."""


def tallies(participant: Participant) -> tuple[Tally, list[tuple[Batch, Tally]]]:
    """In all, and for each batch."""
    study, judged = participant.study, _current(participant)
    total = tallies_by(study, judged, "assignment__batch__participant")[participant.pk]
    by_batch = tallies_by(study, judged, "assignment__batch")
    order = participant.study.scheme.module_names
    batches = sorted(
        participant.batches.all(), key=lambda b: (b.protocol, b.round, order.index(b.module))
    )
    return total, [(batch, by_batch[batch.pk]) for batch in batches]


def tallies_by(study: Study, judged: QuerySet[Judgement], owner: str) -> dict[int, Tally]:
    found = defaultdict[int, Tally](Tally)
    columns = ("assignment__protocol", "assignment__item__is_catch", "value", "active_ms")
    for pk, *given in judged.values_list(owner, *columns, "assignment__item__known_answer"):
        found[pk].add(*given)
    return found


def agreement_of(participant: Participant) -> dict[str, Figure]:
    """With the others on the same items, under each protocol that they have judged in."""
    tables, name = current_figures(participant.study).tables, participant.account.username
    theirs = set(participant.batches.filter(answered__gt=0).values_list("protocol", flat=True))
    return {p: agreement_with_others(tables, p, name) for p in Protocol.values if p in theirs}


def practice_results(participant: Participant) -> list[PracticeResult]:
    marks: dict[str, dict[int, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))
    answers = participant.practice_answers.order_by("attempt")
    for module, attempt, is_right in answers.values_list("item__module", "attempt", "is_right"):
        marks[module][attempt][is_right] += 1
    finished = list(participant.practice_attempts.order_by("pk"))
    results = []
    for module in participant.study.modules:
        scores = [(done.right, done.size) for done in finished if done.module == module]
        # Answers go with their items, so they are asked only about a go that is under way.
        if tries := list(marks[module].values()):
            size = participant.study.practice_items.filter(module=module).count()
            latest = tries[-1][True], tries[-1].total()
            scores += [latest] if latest[1] < size and latest not in scores[-1:] else []
            scores = scores or [(tried[True], tried.total()) for tried in tries]
        if scores:
            results.append(PracticeResult(participant.study.scheme.module(module), scores))
    return results


def published_reason(participant: Participant) -> str:
    """Why they are excluded, as an export with pseudonyms puts it."""
    if not participant.is_excluded:
        return ""
    people = participant.study.participants.select_related("account")
    return renamed(participant.exclusion_reason, {p.account: p.pseudonym for p in people})


def comments_of(participant: Participant) -> QuerySet[Judgement]:
    commented = _current(participant).exclude(comment="")
    return commented.select_related("assignment__item__sentence").order_by("-pk")


def set_aside_of(participant: Participant) -> QuerySet[SetAsideJudgement]:
    return participant.set_aside.filter(was_current=True).select_related("sentence").order_by("pk")


def _current(participant: Participant) -> QuerySet[Judgement]:
    return Judgement.objects.filter(assignment__batch__participant=participant, is_current=True)
