"""What a person may be sent, and what they have seen. The browser and workbooks both ask here."""

from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Batch, Exposure, Item, Protocol
from annotation.studies.busy_sql import blind_batch_ids
from pipeline.bulk import insert_rows
from pipeline.schemes.scheme import Scheme


def waiting_on(batch: Batch) -> list[Batch]:
    """The person's independent batches that must be handed in before this one is sent."""
    holding_up = Q()
    if batch.protocol == Protocol.INDEPENDENT:
        # A module's inputs, and that it was asked at all, give away the answers before it.
        scheme = batch.study.scheme
        earlier = scheme.depends_on(scheme.module(batch.module))
        if not earlier and batch.round == 1:
            return []
        earlier_round = Q(participant_id=batch.participant_id, round__lt=batch.round)
        holding_up = Q(module__in=earlier, round__lte=batch.round) | earlier_round
    if not (unfinished := blind_batch_ids(batch.participant.account_id)):
        return []
    return [
        other
        for other in Batch.objects.filter(holding_up, pk__in=unfinished).order_by("pk")
        if other.participant_id == batch.participant_id or _share_a_sentence(batch, other)
    ]


def record_sent(batch: Batch, items: Iterable[Item], to_browser: bool = False) -> None:
    """Call before these items leave the server, or when judgements of them come from elsewhere."""
    if batch.opened_at is None or (to_browser and not batch.was_opened_in_browser):
        batch.opened_at = batch.opened_at or timezone.now()
        batch.was_opened_in_browser |= to_browser
        batch.save(update_fields=["opened_at", "was_opened_in_browser"])
    if rows := exposures_from(batch, items):
        insert_rows(Exposure, ("account_id", "fingerprint"), rows, skip_known=True)


def exposures_from(batch: Batch, items: Iterable[Item]) -> list[tuple[int, int]]:
    """Each an account's id and a fingerprint. In one order, so that two batches cannot deadlock."""
    if batch.protocol != Protocol.VERIFICATION:
        return []
    return sorted({(batch.participant.account_id, item.fingerprint) for item in items})


def spoiled(items: QuerySet[Item], account_id: int, scheme: Scheme, module: str) -> QuerySet[Item]:
    """Those of one module's `items` that this person can no longer judge blind."""
    exposures = Exposure.objects.filter(account_id=account_id).values("fingerprint")
    later = [m.name for m in scheme.modules if module in scheme.depends_on(m)]
    given_away = Item.objects.filter(
        assignments__batch__participant__account_id=account_id,
        assignments__batch__protocol=Protocol.INDEPENDENT,
        assignments__batch__module__in=later,
        assignments__batch__opened_at__isnull=False,
    ).values("fingerprint")
    return items.filter(Q(fingerprint__in=exposures) | Q(fingerprint__in=given_away))


def blind_item_ids(batch: Batch, item_ids: Collection[int]) -> set[int]:
    """Of these items of the batch, those whose judgement would now be enforced blind."""
    account = batch.participant.account
    if batch.protocol != Protocol.INDEPENDENT or account.is_pi:
        return set()
    # Asked every time: a batch keeps nothing shut while it is handed in or its study is closed.
    judged = Item.objects.filter(pk__in=item_ids)
    seen = spoiled(judged, account.pk, batch.study.scheme, batch.module)
    return set(item_ids).difference(seen.values_list("pk", flat=True))


def _share_a_sentence(one: Batch, other: Batch) -> bool:
    fingerprints = other.assignments.values("item__fingerprint")
    return one.assignments.filter(item__fingerprint__in=fingerprints).exists()
