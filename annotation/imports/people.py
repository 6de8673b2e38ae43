"""Finds the participant whom each name in the rows stands for, and adds those who are missing."""

from collections.abc import Sequence

from annotation.imports.rows import Faults, Given
from annotation.imports.summary import Receipt
from annotation.models import Participant
from annotation.studies.newcomers import accounts_for, participants_for, save_new
from nlpgen_site.accounts.people import find_account
from pipeline.pending import Pending


def people_for(
    rows: Sequence[Given], receipt: Receipt, faults: Faults, pending: Pending
) -> dict[str, Participant]:
    places: dict[str, str] = {}
    for row in rows:
        if row.value:
            places.setdefault(row.annotator, row.place)
    for name, place in places.items():
        with faults.at(place):
            find_account(name)  # Refuses a name that is bad, or could mean two people.
    faults.refuse_if_any()
    # In this order, people called A1 to A10 keep those names as their pseudonyms.
    accounts = accounts_for(sorted(places, key=lambda name: (len(name), name)))
    receipt.notes += [
        f"“{name}” was taken to be “{account}”."
        for name, account in accounts.items()
        if account.username != name
    ]
    save_new(accounts.values(), pending)
    people = participants_for(receipt.study, accounts.values(), pending)
    return {name: people[account.pk] for name, account in accounts.items()}
