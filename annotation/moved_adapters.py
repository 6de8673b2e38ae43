"""Released functions that store at once what is now staged first. See nlpgen_site/moved.py."""

from collections.abc import Iterable, Sequence

from annotation.imports.merging import Merger, Seated, store_merged
from annotation.imports.rows import Faults
from annotation.imports.summary import Receipt
from annotation.models import Assignment, Batch, Item, Participant, Study
from annotation.studies.assigning import Allocation, stage_allocations
from annotation.studies.batches import fill_batches, lock
from annotation.studies.newcomers import participants_for
from nlpgen_site.models import Account
from pipeline.pending import pending_or_now


def participant_for(study: Study, account: Account) -> Participant:
    study.refresh_from_db(fields=["highest_erased_number"])
    with pending_or_now(None) as pending:
        return participants_for(study, [account], pending)[account.pk]


def batch_for(participant: Participant, protocol: str, module: str, round: int = 1) -> Batch:
    return participant.batches.get_or_create(protocol=protocol, module=module, round=round)[0]


def seat_in(batch: Batch, seats: Iterable[tuple[Item, int]]) -> list[Assignment]:
    """Gives the batch these seats at once. Call it in a transaction."""
    share = list(seats)
    if not share:
        return []
    lock(batch)
    with pending_or_now(None) as pending:
        return fill_batches({batch: share}, pending)


def apply_allocation(study: Study, allocation: Allocation, by: Account | None) -> None:
    """Call it in the transaction in which the allocation was made, with the batches locked."""
    accounts = Account.objects.filter(pk__in=list(allocation.loads))
    with pending_or_now(None) as pending:
        stage_allocations(study, [allocation], accounts, by, pending)


def merge(batch: Batch, rows: Sequence[Seated], receipt: Receipt, faults: Faults) -> None:
    """One batch alone, at once. Call it in a transaction."""
    lock(batch)
    merger = Merger(batch, rows, receipt.on_conflict, faults)
    with pending_or_now(None) as pending:
        store_merged([merger], pending)
    merger.report(receipt)
