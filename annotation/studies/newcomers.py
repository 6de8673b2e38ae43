"""Accounts and participants that are stored only together with the work that needs them."""

from collections.abc import Iterable, Sequence
from functools import partial

from annotation.models import Participant, Study
from annotation.studies.snapshot import Outdated
from nlpgen_site.accounts.people import find_account, unsaved_account
from nlpgen_site.models import Account
from nlpgen_site.names import folded
from pipeline.pending import Pending, reserve_ids


def accounts_for(names: Iterable[str]) -> dict[str, Account]:
    """A missing one has its id, but is not saved. Two spellings of a name give one account."""
    new: dict[str, Account] = {}
    accounts = {
        name: find_account(name) or new.setdefault(folded(name), unsaved_account(name))
        for name in names
    }
    reserve_ids(list(new.values()))
    return accounts


def is_new(account: Account) -> bool:
    return account._state.adding


def save_new(accounts: Iterable[Account], pending: Pending) -> None:
    pending.then(partial(_save, list(filter(is_new, dict.fromkeys(accounts)))))


def participants_for(
    study: Study, accounts: Iterable[Account], pending: Pending
) -> dict[int, Participant]:
    """By account id. Those who are missing are numbered in this order."""
    people = {person.account_id: person for person in study.participants.select_related("account")}
    last = max([study.highest_erased_number, *(person.number for person in people.values())])
    joining = [account for account in dict.fromkeys(accounts) if account.pk not in people]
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
