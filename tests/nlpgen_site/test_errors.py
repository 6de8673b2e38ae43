import json
from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from django.db import connection, connections
from django.test import Client

from nlpgen_site.cli import overview
from nlpgen_site.environment import databases, public_origin
from nlpgen_site.models import Account

AS_JSON = {"Accept": "application/json"}


@contextmanager
def locked():
    other = connections.create_connection("default")
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as mine, other.cursor() as theirs:
        mine.execute("PRAGMA busy_timeout=10" if is_sqlite else "SET lock_timeout=10")
        lock = "BEGIN; LOCK nlpgen_site_account IN EXCLUSIVE MODE"
        theirs.execute("BEGIN IMMEDIATE" if is_sqlite else lock)
    try:
        yield
    finally:
        other.close()
        connection.close()


def test_a_locked_database_is_a_503_and_a_plain_message(transactional_db, pi_client, nlpgen):
    pi_client.raise_request_exception = False
    with locked():
        page = pi_client.post("/people/", {"names": "ana"})
        data = pi_client.post("/people/", {"names": "ana"}, headers=AS_JSON)
        with pytest.raises(CommandError, match="database is locked"):
            nlpgen("invite", "ana")
    assert (page.status_code, data.status_code) == (503, 503)
    assert "That was not saved" in page.text
    assert "database is locked" in data.json()["error"]
    assert Account.objects.count() == 1


def test_a_full_database_is_a_503(transactional_db, pi_client):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite can be given a size")
    pi_client.raise_request_exception = False
    connection.cursor().execute("VACUUM").execute("PRAGMA max_page_count=1")
    try:
        page = pi_client.post("/people/", {"names": "\n".join(map(str, range(500)))})
    finally:
        connection.close()
    assert page.status_code == 503
    assert "disk is full" in page.text
    assert Account.objects.count() == 1


def test_an_unreachable_database_and_redis_get_plain_messages(run, tmp_path):
    away = {
        "DATABASE_URL": f"postgres://u:hunter2@{str(tmp_path).replace('/', '%2F')}/db",
        "REDIS_URL": f"unix://{tmp_path}/none",
    }
    refused = run("invite", "ana", **away)
    assert refused.stderr.startswith("CommandError: The database cannot be reached")

    doctor = run("doctor", "--format", "json", **away)
    failed = [found["part"] for found in json.loads(doctor.stdout) if found["state"] == "failed"]
    assert (doctor.returncode, failed) == (1, ["Database", "Redis"])
    assert "hunter2" not in refused.stderr + doctor.stdout + doctor.stderr


def test_the_doctor_says_how_to_mend_things(transactional_db, nlpgen, monkeypatch, tmp_path):
    assert "Start `nlpgen up`" in nlpgen("doctor", "database", "workers", "disk")
    monkeypatch.setenv("NLPGEN_SPACY_MODEL", str(tmp_path))
    monkeypatch.setenv("NLPGEN_MODEL_URL", "not an address")
    with pytest.raises(CommandError, match="Model server, spaCy model"):
        nlpgen("doctor", "model", "spacy")


def test_error_pages_say_what_happened(db, client):
    strict = Client(enforce_csrf_checks=True)
    for response, status, words in [
        (client.get("/nowhere/"), 404, "no such page"),
        (client.get("/nowhere/", headers=AS_JSON), 404, '{"error": '),
        (client.get("/sign-in/", headers={"Host": "other.example.org"}), 400, "--public-url"),
        (strict.post("/sign-in/"), 403, "nothing was saved"),
        (strict.post("/sign-in/", headers={"Origin": "https://a.example"}), 403, "--public-url"),
    ]:
        assert response.status_code == status
        assert words in response.text


def test_a_fault_is_a_500_that_gives_nothing_away(pi_client, monkeypatch):
    pi_client.raise_request_exception = False
    monkeypatch.setattr("nlpgen_site.views.log.describe_subjects", lambda _: {}["a secret"])
    response = pi_client.get("/log/")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "secret" not in response.text


def test_a_public_url_is_written_as_browsers_write_it():
    assert public_origin("https://Lab.example.org:443/") == "https://lab.example.org"
    assert public_origin("http://[::1]:8080") == "http://[::1]:8080"


@pytest.mark.parametrize("url", ["lab.org", "ftp://lab.org", "https://lab.org/a", "https://a:b"])
def test_a_bad_public_url_is_refused(url):
    with pytest.raises(SystemExit, match="must be like"):
        public_origin(url)


@pytest.mark.parametrize(
    "url", ["nonsense", "mysql://host/db", "postgres://host", "postgres://h:x/d"]
)
def test_a_bad_database_url_is_refused(url, tmp_path):
    with pytest.raises(SystemExit, match="must be like"):
        databases(url, tmp_path)


def test_the_overview_lists_our_commands_and_not_djangos():
    listed = [line.split(maxsplit=1) for line in overview().splitlines() if line.startswith("  ")]
    assert {"up", "annotate", "report"} <= {name for name, _summary in listed}
    assert "runserver" not in overview()
