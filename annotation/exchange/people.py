"""Finds the participant whom each name in the rows stands for, and adds those who are missing."""

from collections.abc import Sequence
from functools import partial

from annotation.exchange.given import Faults, Given
from annotation.exchange.receipt import Receipt
from annotation.exchange.snapshot import Outdated
from annotation.models import Participant, Study
from nlpgen_site.accounts.people import find_account, unsaved_account
from nlpgen_site.models import Account
from nlpgen_site.names import folded
from pipeline.pending import Pending, reserve_ids


def people_for(
    rows: Sequence[Given], receipt: Receipt, faults: Faults, pending: Pending
) -> dict[str, Participant]:
    places: dict[str, str] = {}
    for row in rows:
        if row.value:
            places.setdefault(row.annotator, row.place)
    accounts: dict[str, Account] = {}
    new: dict[str, Account] = {}
    # In this order, people called A1 to A10 keep those names as their pseudonyms.
    for name in sorted(places, key=lambda name: (len(name), name)):
        with faults.at(places[name]):
            account = find_account(name) or new.setdefault(folded(name), unsaved_account(name))
            accounts[name] = account
            if account.username != name:
                receipt.notes.append(f"“{name}” was taken to be “{account}”.")
    faults.refuse_if_any()
    reserve_ids(list(new.values()))
    pending.then(partial(_save, list(new.values())))
    people = _participants(receipt.study, list(dict.fromkeys(accounts.values())), pending)
    return {name: people[account.pk] for name, account in accounts.items()}


def _participants(
    study: Study, accounts: Sequence[Account], pending: Pending
) -> dict[int, Participant]:
    """By account id."""
    people = {person.account_id: person for person in study.participants.select_related("account")}
    last = max([study.highest_erased_number, *(person.number for person in people.values())])
    joining = [account for account in accounts if account.pk not in people]
    newcomers = [
        Participant(study=study, account=account, number=number)
        for number, account in enumerate(joining, last + 1)
    ]
    pending.insert_with_ids(newcomers)
    return people | {person.account_id: person for person in newcomers}


def _save(accounts: Sequence[Account]) -> None:
    for account in accounts:
        if find_account(account.username):
            raise Outdated
        account.save(force_insert=True)
