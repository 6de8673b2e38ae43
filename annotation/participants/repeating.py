"""A second round of someone's independent work, to measure how stable their answers are."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Assignment, Batch, Exposure, Participant, Protocol, Study
from annotation.studies.batches import batch_for, seat_in
from annotation.studies.closing import hold_participant
from annotation.studies.seats import check_seatable, working
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account

REPEAT = 2


def repeatable(study: Study) -> QuerySet[Batch]:
    return Batch.objects.filter(
        participant__in=working(study),
        protocol=Protocol.INDEPENDENT,
        round=1,
        handed_in_at__isnull=False,
    )


@transaction.atomic
def start_repeat(participant: Participant, modules: Collection[str], by: Account | None) -> int:
    """Repeats the handed-in batches of `modules` (by default, all). Gives the number of items.

    Sentences that the person has since verified are left out, as they cannot be blind to them.
    """
    study = participant.study
    hold_participant(participant)
    check_seatable(study, [participant.account])
    batches = repeatable(study).filter(participant=participant).order_by("pk")
    if missing := set(modules).difference(batches.values_list("module", flat=True)):
        names = ", ".join(sorted(missing))
        raise Refusal(f"{participant} has no handed-in independent batch of {names} to repeat.")
    if not batches:
        raise Refusal(f"{participant} has no handed-in independent batch to repeat.")
    repeated = Assignment.objects.filter(batch__participant=participant, round=REPEAT)
    exposures = Exposure.objects.filter(account=participant.account_id).values("fingerprint")
    count = exposed = 0
    for first in batches.filter(module__in=modules or study.modules):
        seats = first.assignments.exclude(item__in=repeated.values("item")).select_related("item")
        blind = [(seat.item, seat.seat) for seat in seats.exclude(item__fingerprint__in=exposures)]
        exposed += seats.count() - len(blind)
        if blind:
            count += len(
                seat_in(batch_for(participant, first.protocol, first.module, REPEAT), blind)
            )
    if exposed and not count:
        raise Refusal(f"{participant} has since been shown the model’s answers to those items.")
    if not count:
        raise Refusal(f"{participant} already has a second round of those batches.")
    audit.log(by, f"Started a second round of {count:,} items", study, participant.account)
    return count
