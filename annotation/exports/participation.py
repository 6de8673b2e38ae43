"""What a study's people did, from their records and never from the study's settings."""

from collections import Counter, defaultdict

from django.db.models import Count, Sum

from annotation.exports import layout
from annotation.models import (
    Judgement,
    PracticeAnswer,
    PracticeAttempt,
    SetAsideJudgement,
    Study,
)
from annotation.studies.seats import counted_seats, held_seats
from annotation.studies.worker_status import Status, batches_by_worker, status_of


def participation_of(study: Study) -> layout.ParticipationFacts:
    judged = counted_seats(study).filter(is_answered=True)
    everyone = study.participants.real()
    people = everyone.filter(pk__in=judged.values("batch__participant"))
    given = Judgement.objects.filter(assignment__in=judged, is_current=True)
    # An attempt outlasts its items, and answers show a go that was left unfinished.
    attempts = list(PracticeAttempt.objects.filter(participant__in=people))
    answers = PracticeAnswer.objects.filter(participant__in=people)
    practised, passed = defaultdict[int, set[str]](set), defaultdict[int, set[str]](set)
    for person, module in answers.values_list("participant", "item__module").distinct():
        practised[person].add(module)
    for attempt in attempts:
        practised[attempt.participant_id].add(attempt.module)
        if attempt.pass_mark and attempt.is_passed:
            passed[attempt.participant_id].add(attempt.module)
    drop_outs = everyone.filter(seats_given_up__gt=0, exclusion_reason="")
    set_aside = SetAsideJudgement.objects.filter(participant__in=everyone, was_current=True)
    return layout.ParticipationFacts(
        annotators=people.count(),
        consented=people.exclude(acceptances=None).count(),
        practised=len(practised),
        practised_modules=[m for m in study.modules if any(m in own for own in practised.values())],
        pass_marks=sorted({attempt.pass_mark for attempt in attempts if attempt.pass_mark}),
        passed=sum(passed[person] == modules for person, modules in practised.items()),
        drop_outs=len(drop_outs),
        seats_given_up=sum(person.seats_given_up for person in drop_outs),
        set_aside=set_aside.count(),
        crowd=_crowd(study),
        sources=dict(given.values_list("source").annotate(Count("pk")).order_by("source")),
        active_seconds=people.aggregate(ms=Sum("active_ms", default=0))["ms"] // 1000,
    )


def _crowd(study: Study) -> layout.CrowdFacts | None:
    if not (workers := batches_by_worker(study)):
        return None
    statuses = Counter(status_of(worker, batches) for worker, batches in workers.items())
    people = study.participants.real().filter(worker__isnull=False)
    seats = held_seats(study).filter(batch__participant__in=people)
    return layout.CrowdFacts(
        joined=len(workers),
        declined=statuses[Status.DECLINED],
        failed_practice=statuses[Status.FAILED],
        timed_out=statuses[Status.TIMED_OUT],
        uncounted=seats.filter(is_lapsed=True, is_answered=True).count(),
        from_prolific=sum(worker.is_from_prolific for worker in workers),
    )
