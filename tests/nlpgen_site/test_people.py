import re
import shlex

import pytest
from django.core.management import CommandError

from nlpgen_site import audit
from nlpgen_site.accounts.links import issue_link
from nlpgen_site.accounts.people import account_named
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from tests.factories import make_study


def test_an_account_is_made_once_and_has_no_password(db):
    account = account_named(" ana ")
    assert account == account_named("ana")
    assert not account.has_password
    assert not account.is_pi


@pytest.mark.parametrize("name", ["", " ", "two\nlines", "a\0", "x" * 200])
def test_a_bad_name_is_refused(db, name):
    with pytest.raises(Refusal, match="name"):
        account_named(name)


def test_inviting_shows_a_link_for_each_name(pi_client, client):
    page = pi_client.post("/people/", {"names": "ana\n\n<b>ben</b>\nana"}).text
    links = re.findall(r'value="http://testserver(/sign-in/[^"]+)"', page)
    assert len(links) == 2
    assert "<b>ben" not in page + client.get(links[1]).text + pi_client.get("/log/").text
    assert pi_client.get("/people/").text.count("Invited until") == 2


def test_a_taken_name_refuses_the_whole_list_and_keeps_it(pi_client):
    page = pi_client.post("/people/", {"names": "ana\npi"}).text
    assert "already has an account" in page
    assert "ana\npi" in page
    assert Account.objects.count() == 1


def test_links_use_the_public_url(nlpgen, pi_client, settings):
    settings.PUBLIC_URL = "https://lab.example.org"
    assert nlpgen("invite", "bo", "--pi").startswith("bo\thttps://lab.example.org/sign-in/")
    bo = Account.objects.get(username="bo", is_pi=True)
    assert "https://lab.example.org/sign-in/" in pi_client.post(f"/people/{bo.pk}/link/").text


def test_deactivating_ends_sessions_and_links(pi_client, client_of, client):
    ana = account_named("ana")
    session, link = client_of(ana), issue_link(ana, by=None)

    pi_client.post(f"/people/{ana.pk}/deactivate/")
    assert session.get("/account/").status_code == 302

    pi_client.post(f"/people/{ana.pk}/reactivate/")
    assert Account.objects.get(pk=ana.pk).is_active
    assert client.get(link).status_code == 410


def test_a_role_can_be_changed_by_a_pi_alone(pi_client, client_of):
    ana = account_named("ana")
    assert client_of(ana).post(f"/people/{ana.pk}/make-pi/").status_code == 403
    pi_client.post(f"/people/{ana.pk}/make-pi/")
    assert client_of(ana).get("/people/").status_code == 200


@pytest.mark.parametrize("action", ["deactivate", "make-annotator"])
def test_a_pi_cannot_lock_themselves_out(pi, pi_client, action):
    assert "your own account" in pi_client.post(f"/people/{pi.pk}/{action}/").text
    assert pi_client.get("/people/").status_code == 200


def test_the_log_is_filtered_by_subject_and_by_words(pi, pi_client):
    ana, ben = account_named("ana"), account_named("ben")
    audit.log(pi, "Praised", ana, person=ana)
    audit.log(None, "Thanked", ben, person=ben)

    def shown(**query):
        page = pi_client.get("/log/", query).text
        return [action for action in ("Praised", "Thanked") if action in page]

    assert shown() == ["Praised", "Thanked"]
    assert shown(subject=audit.subject_of(ana)) == ["Praised"]
    assert shown(q="BEN") == ["Thanked"]
    assert shown(subject="account:" + "9" * 30) == shown(subject="odd\0") == []
    assert "account ben" in pi_client.get("/log/").text


@pytest.mark.parametrize(
    ("made", "typed"),
    [("a1", "A1"), ("Zoë", "ZOE\u0308"), ("Straße", "STRASSE"), ("a1", "\uff211")],
)
def test_case_and_unicode_form_make_no_second_account(pi_client, nlpgen, made, typed):
    nlpgen("invite", made)
    assert str(account_named(typed)) == made
    assert f"“{made}” already has an account" in pi_client.post("/people/", {"names": typed}).text
    assert "/sign-in/" in nlpgen("sign_in_link", typed)
    assert Account.objects.count() == 2


def test_two_accounts_that_share_a_name_are_told_apart_by_spelling(db):
    pair = [Account.objects.create_user(name) for name in ("Ana", "ana")]
    assert [account_named("Ana"), account_named("ana")] == pair
    with pytest.raises(Refusal, match="could be “Ana” or “ana”"):
        account_named("ANA")


def test_an_account_with_no_way_in_can_be_invited_in_its_own_role(nlpgen):
    account_named("ana")
    with pytest.raises(CommandError, match="already has an account"):
        nlpgen("invite", "ana", "--pi")
    assert nlpgen("invite", "Ana", "ana", "Bo", "bo").count("/sign-in/") == 2
    with pytest.raises(CommandError, match="sign_in_link"):
        nlpgen("invite", "ana")


def test_the_command_that_assign_suggests_lets_the_newcomers_in(nlpgen):
    study = make_study()
    nlpgen("invite", "ana")
    people = ("--annotators", "Ana,Bo Li,cy,CY")
    said = nlpgen("assign", "--study", study.name, "--protocol", "verification", *people)
    suggested = shlex.split(said.partition(": nlpgen ")[2])
    assert suggested == ["invite", "Bo Li", "cy"]
    assert nlpgen(*suggested).count("/sign-in/") == 2
    assert study.participants.count() == 3
