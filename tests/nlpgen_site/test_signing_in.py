import re
from datetime import timedelta

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import connection
from django.test import Client
from django.utils import timezone

from nlpgen_site.accounts import throttle
from nlpgen_site.accounts.links import first_pi_link, issue_link
from nlpgen_site.accounts.people import account_named
from nlpgen_site.models import Account, SignInAttempt, SignInLink

PASSWORD = "seven purple otters"
CHOSEN = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def sign_in(name, password=PASSWORD, url="/sign-in/"):
    return Client().post(url, {"username": name, "password": password})


@pytest.fixture
def ana(db):
    return Account.objects.create_user("ana", password=PASSWORD)


def test_an_invitation_works_once_and_a_preview_does_not_use_it(db, client):
    link = issue_link(account_named("Zoë O’Neil"), by=None)
    assert client.get(link).status_code == client.head(link).status_code == 200
    assert not is_signed_in(client)

    client.post(link, CHOSEN)

    assert is_signed_in(client)
    assert Client().post(link, CHOSEN).status_code == 410
    assert sign_in("Zoë O’Neil").status_code == 302


def test_no_password_is_hashed_inside_a_transaction(transactional_db, client, monkeypatch):
    link = issue_link(account_named("ana"), by=None)
    encode, in_transaction = MD5PasswordHasher.encode, []

    def watched(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return encode(*arguments)

    monkeypatch.setattr(MD5PasswordHasher, "encode", watched)
    client.post(link, CHOSEN)
    client.post(
        "/account/", dict.fromkeys(CHOSEN, "nine green herons") | {"old_password": PASSWORD}
    )
    assert sign_in("ana", "nine green herons").status_code == 302
    assert in_transaction == [False] * 4


def test_a_weak_password_leaves_the_link_usable(ana, client):
    link = issue_link(ana, by=None)
    refused = client.post(link, {"new_password1": "password", "new_password2": "password"})
    assert "too common" in refused.text
    assert client.post(link, CHOSEN).status_code == 302


def test_links_expire_are_replaced_and_are_not_stored(ana, client):
    old, new = issue_link(ana, by=None), issue_link(ana, by=None)
    assert (client.get(old).status_code, client.get(new).status_code) == (410, 200)
    assert SignInLink.objects.get().digest not in new

    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(new, CHOSEN).status_code == 410


def test_a_reset_signs_out_other_browsers(ana, client_of):
    elsewhere = client_of(ana)
    Client().post(issue_link(ana, by=None), CHOSEN)
    assert not is_signed_in(elsewhere)


def test_the_first_pi_gets_in_with_one_click_until_they_choose_a_password(db, client):
    account_named("pi")  # An annotator of that name is not promoted.
    client.post(first_pi_link())
    assert client.get("/people/").status_code == 200
    assert first_pi_link()
    assert [pi.username for pi in Account.objects.filter(is_pi=True)] == ["pi2"]

    client.post("/account/", CHOSEN)

    assert first_pi_link() is None
    assert is_signed_in(client)
    assert not SignInLink.objects.exists()


def test_changing_a_password_needs_the_old_one(ana, client_of):
    client = client_of(ana)
    new = dict.fromkeys(CHOSEN, "nine green herons")
    assert client.post("/account/", new | {"old_password": "wrong"}).status_code == 200
    assert client.post("/account/", new | {"old_password": PASSWORD}).status_code == 302
    assert sign_in("ana", "nine green herons").status_code == 302


@pytest.mark.parametrize("name", ["ana", "nobody"])
def test_failed_sign_ins_are_throttled_whether_or_not_the_name_exists(ana, name):
    for _ in range(throttle.MOST_ATTEMPTS):
        assert "do not match" in sign_in(name, "guess").text
    assert "Too many failed attempts" in sign_in(name).text

    SignInAttempt.objects.update(at=timezone.now() - throttle.WINDOW)
    assert sign_in("ana").status_code == 302


def test_successful_sign_ins_are_not_throttled(ana):
    assert {sign_in("ana").status_code for _ in range(throttle.MOST_ATTEMPTS + 1)} == {302}


def test_signing_in_never_leads_to_another_site(ana):
    assert sign_in("ana", url="/sign-in/?next=/account/").url == "/account/"
    assert sign_in("ana", url="/sign-in/?next=https://example.org/").url == "/"


def test_the_command_line_lets_a_locked_out_pi_back_in(pi, nlpgen, client):
    Account.objects.update(is_active=False)
    with pytest.raises(CommandError, match="deactivated"):
        nlpgen("sign_in_link", "pi")
    with pytest.raises(CommandError, match="Nobody is called “pie”"):
        nlpgen("sign_in_link", "pie")

    url = nlpgen("sign_in_link", "pi", "--reactivate").strip()
    client.post(re.sub(r"^http://[^/]+", "", url), CHOSEN)

    assert client.get("/people/").status_code == 200


def test_the_case_of_a_name_neither_matters_nor_earns_more_guesses(ana):
    assert sign_in("ANA").status_code == 302
    for name in ["Ana", "aNa", "anA", "ANa", "aNA"][: throttle.MOST_ATTEMPTS]:
        sign_in(name, "wrong")
    assert "Too many failed attempts" in sign_in("ana").text


def test_two_accounts_that_share_a_name_each_sign_in(ana):
    Account.objects.create_user("Ana", password="another one entirely")
    assert sign_in("ana").status_code == sign_in("Ana", "another one entirely").status_code == 302
    assert sign_in("Ana").status_code == sign_in("ANA").status_code == 200


def test_a_session_that_django_stored_holds_until_it_expires(pi, client, settings):
    ours, settings.SESSION_ENGINE = settings.SESSION_ENGINE, "django.contrib.sessions.backends.db"
    client.force_login(pi)
    settings.SESSION_ENGINE = ours
    assert client.get("/studies/").status_code == 200
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert client.get("/studies/").status_code == 302
