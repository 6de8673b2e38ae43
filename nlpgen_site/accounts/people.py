"""Making accounts, and changing what they may do."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Q, QuerySet

from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account, SignInLink
from nlpgen_site.names import checked_name, folded


def accounts_called(name: str) -> list[Account]:
    """Whatever its case or Unicode form. Where two share a name, its exact spelling tells which."""
    spelt = Account.normalize_username(name).strip()
    alike = list(Account.objects.filter(Q(username=spelt) | Q(folded_name=folded(name))))
    return [account for account in alike if account.username == spelt] or alike


def find_account(name: str) -> Account | None:
    found = accounts_called(_username(name))
    if len(found) > 1:
        spellings = " or ".join(sorted(f"“{account}”" for account in found))
        raise Refusal(f"“{name}” could be {spellings}. Type the name exactly.")
    return found[0] if found else None


def account_named(name: str) -> Account:
    """The account with this name. A missing one is made, as an annotator with no password."""
    if account := find_account(name):
        return account
    new = unsaved_account(name)
    # Another request may be making it too.
    return Account.objects.get_or_create({"password": new.password}, username=new.username)[0]


def unsaved_account(name: str) -> Account:
    """An annotator with no password."""
    return Account(username=_username(name), password=make_password(None))


def existing_account(name: str) -> Account:
    if account := find_account(name):
        return account
    pis = ", ".join(active_pis().values_list("username", flat=True)) or "none yet"
    raise Refusal(f"Nobody is called “{name}”. The PIs are: {pis}.")


@transaction.atomic
def add_person(name: str, is_pi: bool, by: Account | None) -> Account:
    if known := find_account(name):
        raise Refusal(
            f"“{known}” already has an account. Issue a new link for it instead, on the People "
            "page or with `nlpgen sign_in_link`."
        )
    account = Account.objects.create_user(_username(name), is_pi=is_pi)
    audit.log(by, "Added a PI" if is_pi else "Added an annotator", account, person=account)
    return account


@transaction.atomic
def set_active(account: Account, is_active: bool, by: Account | None) -> None:
    """A deactivated account is signed out at once, and its work stays."""
    _check_not_own(account, by)
    account.is_active = is_active
    account.save(update_fields=["is_active"])
    SignInLink.objects.filter(account=account).delete()
    action = "Reactivated an account" if is_active else "Deactivated an account"
    audit.log(by, action, account, person=account)


@transaction.atomic
def set_role(account: Account, is_pi: bool, by: Account | None) -> None:
    _check_not_own(account, by)
    refuse_if_crowd(account)
    if account.is_demo:
        raise Refusal("A demo account stays an annotator.")
    account.is_pi = is_pi
    account.save(update_fields=["is_pi"])
    audit.log(by, f"Changed a role to {'PI' if is_pi else 'annotator'}", account, person=account)


def refuse_if_crowd(account: Account) -> None:
    if account.is_crowd:
        raise Refusal(f"{account} came by a crowd’s link, and can only work through that.")


def active_pis() -> QuerySet[Account]:
    return Account.objects.filter(is_pi=True, is_active=True).order_by("pk")


def _username(name: str) -> str:
    return checked_name(Account.normalize_username(name), "person")


def _check_not_own(account: Account, by: Account | None) -> None:
    if account == by:
        raise Refusal("You cannot do that to your own account. Another PI can.")
