"""One-time links, which stand in for invitation and reset emails."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from nlpgen_site import audit
from nlpgen_site.accounts.people import (
    accounts_called,
    active_pis,
    add_person,
    find_account,
    refuse_if_crowd,
)
from nlpgen_site.accounts.throttle import forgive
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account, SignInLink
from nlpgen_site.service.address import last_address

LIFETIME = timedelta(days=7)


@transaction.atomic
def issue_link(account: Account, by: Account | None, asks_for_password: bool = True) -> str:
    """The path of a fresh link. It replaces the account's earlier one."""
    refuse_if_crowd(account)
    if not account.is_active:
        raise Refusal(f"The account of {account} is deactivated. Reactivate it first.")
    token = secrets.token_urlsafe(32)
    SignInLink.objects.update_or_create(
        account=account,
        defaults={
            "digest": _digest(token),
            "expires_at": timezone.now() + LIFETIME,
            "asks_for_password": asks_for_password,
        },
    )
    audit.log(by, "Issued a sign-in link", account, person=account)
    return reverse("use_link", args=[token])


def without_a_way_in(accounts: Iterable[Account]) -> list[Account]:
    """Those who have never signed in, and have no password and no link that works."""
    ids = [account.pk for account in accounts]
    newcomers = Account.objects.filter(pk__in=ids, last_login=None)
    newcomers = newcomers.exclude(link__expires_at__gt=timezone.now()).order_by("pk")
    return [account for account in newcomers if not account.has_password]


def first_links(accounts: Iterable[Account], by: Account | None) -> list[tuple[Account, str]]:
    """The path of a link for each of them who has no way in yet."""
    return [(account, issue_link(account, by)) for account in without_a_way_in(accounts)]


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    if request and not settings.PUBLIC_URL:
        return request.build_absolute_uri(path)
    return (settings.PUBLIC_URL or last_address()) + path


@transaction.atomic
def invite(names: list[str], as_pi: bool, by: Account | None) -> list[tuple[Account, str]]:
    """Accounts that are new or have no way in yet, each with the path of its link.

    One bad name refuses them all.
    """
    accounts = dict.fromkeys(_invited(name, as_pi, by) for name in names)
    return [(account, issue_link(account, by)) for account in accounts]


@transaction.atomic
def first_pi_link() -> str | None:
    """A one-click way in, for as long as no PI has a password."""
    pis = list(active_pis())
    if any(pi.has_password for pi in pis):
        return None
    first = pis[0] if pis else add_person(_unused_name("pi"), is_pi=True, by=None)
    return issue_link(first, by=None, asks_for_password=False)


def find_link(token: str) -> SignInLink | None:
    usable = SignInLink.objects.filter(expires_at__gt=timezone.now(), account__is_active=True)
    return usable.select_related("account").filter(digest=_digest(token)).first()


def use_link(link: SignInLink, password: str | None) -> Account:
    account = link.account
    # Hashing is slow by design, and on SQLite every writer waits for an open transaction.
    hashed = make_password(password) if password else None
    with transaction.atomic():
        deleted, _ = SignInLink.objects.filter(digest=link.digest).delete()
        if not deleted:
            raise Refusal("This link has just been used.")
        forgive(account.username)
        audit.log(account, "Used a sign-in link", account)
        if hashed:
            _store_password(account, hashed)
    return account


def change_password(account: Account, password: str) -> None:
    _store_password(account, make_password(password))


@transaction.atomic
def _store_password(account: Account, hashed: str) -> None:
    """It also cancels the account's link, which would otherwise be a second way in."""
    account.password = hashed
    account.save(update_fields=["password"])
    SignInLink.objects.filter(account=account).delete()
    audit.log(account, "Chose a password", account)


def _invited(name: str, as_pi: bool, by: Account | None) -> Account:
    known = find_account(name)
    if known and known.is_pi == as_pi and not known.is_demo and without_a_way_in([known]):
        return known
    return add_person(name, as_pi, by)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _unused_name(stem: str) -> str:
    name, number = stem, 1
    while accounts_called(name):
        number += 1
        name = f"{stem}{number}"
    return name
