"""The rule for seats: who may be given one, and whose seats count.

An item's seats are a number of heads. Everyone who holds one counts, unless they are excluded or
the seat has lapsed. A seat's own number only tells it from the others, and may be higher than the
number of seats.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Count, IntegerField, Max, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Coalesce

from annotation.models import Assignment, Batch, Item, Participant, Protocol, Study
from annotation.studies.newcomers import is_new
from nlpgen_site.accounts.people import refuse_if_crowd
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.bulk import listed
from pipeline.pending import pending_or_now


def working(study: Study) -> QuerySet[Participant]:
    """The participants who may be given more work."""
    return study.participants.real().filter(has_left=False, exclusion_reason="")


def excluded(study: Study) -> QuerySet[Participant]:
    return study.participants.exclude(exclusion_reason="")


def heads(holders: Iterable[int], excluded_ids: Collection[int]) -> int:
    """How many of an item's seats these people take."""
    return len(set(holders).difference(excluded_ids))


def seatable(study: Study) -> QuerySet[Account]:
    """Everyone who may be given work in the study, whether or not they are in it yet."""
    out = study.participants.exclude(pk__in=working(study))
    return Account.objects.filter(is_active=True, is_crowd=False).exclude(
        pk__in=out.values("account")
    )


def repeating(study: Study) -> QuerySet[Account]:
    """Those with a later round to hand in, until when their first batches must stay shut."""
    later = Batch.objects.filter(
        participant__study=study, round__gt=1, handed_in_at=None, size__gt=0
    )
    return Account.objects.filter(pk__in=later.values("participant__account"))


def check_seatable(study: Study, accounts: Collection[Account]) -> None:
    """Call it while the study is held."""
    fit = set(seatable(study).filter(pk__in=[a.pk for a in accounts]).values_list("pk", flat=True))
    for account in accounts:
        if account.pk in fit or is_new(account):
            continue
        refuse_if_crowd(account)
        person = study.participants.filter(account=account).first()
        if person and person.has_left:
            raise Refusal(f"{account} has left this study.")
        if person and person.is_excluded:
            raise Refusal(f"{account} is excluded, so their work would enter no figure.")
        raise Refusal(f"The account {account} is deactivated.")


def held_seats(study: Study) -> QuerySet[Assignment]:
    """Of the sample's items, in the first round."""
    return Assignment.objects.filter(item__study=study, item__is_catch=False, round=1)


def counted_seats(study: Study) -> QuerySet[Assignment]:
    """The seats that are taken. All others are empty, and may be dealt."""
    return held_seats(study).filter(batch__participant__exclusion_reason="", is_lapsed=False)


def usual_seats(study: Study, module: str) -> dict[str, int]:
    """How many most of a module's items have, under each protocol that is in use."""
    found: dict[str, Counter[int]] = defaultdict(Counter)
    items = study.items.filter(module=module, is_catch=False)
    for seats, count in items.values_list("seats").annotate(Count("pk")):
        for protocol, number in seats.items():
            found[protocol][number] += count
    return {p: max((n, seats) for seats, n in counts.items())[1] for p, counts in found.items()}


def make_room(study: Study) -> int:
    """Raises the seats of items that have more heads than seats, and gives how many items."""
    raised: dict[int, Item] = {}
    for protocol in Protocol.values:
        seated = counted_seats(study).filter(protocol=protocol).values("item")
        seats = Cast(KeyTextTransform(protocol, "item__seats"), IntegerField())
        crowded = seated.annotate(heads=Count("pk")).filter(heads__gt=Coalesce(Max(seats), 0))
        taken = dict(crowded.values_list("item", "heads"))
        for item in study.items.filter(pk__in=listed(taken)).only("study", "seats"):
            raised.setdefault(item.pk, item).seats[protocol] = taken[item.pk]
    with pending_or_now(None) as pending:
        pending.update(raised.values(), "seats")
    return len(raised)
