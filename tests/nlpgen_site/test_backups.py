import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from nlpgen_site.accounts.people import account_named
from nlpgen_site.backups.archives import MANIFEST
from nlpgen_site.models import Account
from nlpgen_site.service import database
from nlpgen_site.service.versions import known_migrations

pytestmark = pytest.mark.usefixtures("transactional_db", "environment")


def names():
    return sorted(Account.objects.values_list("username", flat=True))


def test_a_backup_taken_during_a_write_restores_what_was_committed(nlpgen, tmp_path):
    account_named("before")
    with transaction.atomic():
        account_named("during")
        nlpgen("backup", "--output", tmp_path / "b.zip")
    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0

    replaced = nlpgen("restore", tmp_path / "b.zip").split(" is in ")[1].strip()
    assert names() == ["before"]
    assert account_named("after").pk

    nlpgen("restore", replaced)
    assert names() == ["before", "during"]


def test_a_backup_overwrites_nothing(nlpgen, tmp_path):
    (tmp_path / "b.zip").write_text("mine")
    with pytest.raises(CommandError, match="already exists"):
        nlpgen("backup", "--output", tmp_path / "b.zip")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ({"database": "oracle"}, "backup of oracle"),
        ({"migrations": [["pipeline", "9999_later"]]}, "newer version"),
        ({}, "not a whole backup"),
    ],
)
def test_an_unfit_backup_is_refused_and_changes_nothing(nlpgen, tmp_path, manifest, message):
    account_named("ana")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        fit = {"database": connection.vendor, "migrations": []}
        archive.writestr(MANIFEST, json.dumps(fit | manifest))
    with pytest.raises(CommandError, match=message):
        nlpgen("restore", tmp_path / "b.zip")
    assert names() == ["ana"]


def test_a_damaged_sqlite_file_can_be_restored_over(nlpgen, run, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("SQLite only")
    account_named("ana")
    nlpgen("backup", "--output", tmp_path / "b.zip")
    home = tmp_path / "damaged"
    home.mkdir()
    (home / "nlpgen.sqlite3").write_text("not a database " * 100)

    assert "database is damaged" in run("sign_in_link", "ana", NLPGEN_HOME=str(home)).stderr
    assert run("restore", tmp_path / "b.zip", NLPGEN_HOME=str(home)).returncode == 0
    assert "/sign-in/" in run("sign_in_link", "ana", NLPGEN_HOME=str(home)).stdout
    assert (home / "nlpgen.sqlite3.damaged").exists()


def test_migrate_does_both_files_and_a_restore_keeps_the_whole_one(nlpgen, run, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("SQLite only")
    nlpgen("backup", "--output", tmp_path / "b.zip")
    home = tmp_path / "other"

    def tables(name):
        with closing(sqlite3.connect(home / name)) as file:
            return {table for (table,) in file.execute("SELECT name FROM sqlite_master")}

    assert run("migrate", NLPGEN_HOME=str(home)).returncode == 0
    assert "pipeline_reply" in tables("replies.sqlite3")

    (home / "replies.sqlite3").write_text("not a database " * 100)
    assert "database is damaged" in run("doctor", "database", NLPGEN_HOME=str(home)).stdout
    assert run("restore", tmp_path / "b.zip", NLPGEN_HOME=str(home)).returncode == 0
    assert "annotation_judgement" in tables("nlpgen.sqlite3.damaged")


def test_retrying_a_failed_migration_keeps_the_backup_from_before_it(monkeypatch, settings):
    applied = known_migrations()
    monkeypatch.setattr(database, "known_migrations", lambda: applied | {("x", "1"), ("x", "2")})
    monkeypatch.setattr(database, "applied_migrations", lambda alias="default": applied)
    monkeypatch.setattr(database, "call_command", lambda *_, **__: None)
    database.prepare_database()
    (first,) = settings.HOME.glob("backups/*")
    applied = applied | {("x", "1")}
    for _ in range(database.BACKUPS_KEPT):
        database.prepare_database()
    assert first.exists()
    assert len(list(settings.HOME.glob("backups/*"))) == 2


def test_the_database_is_backed_up_before_it_is_migrated(nlpgen, monkeypatch, settings):
    with_one_more = known_migrations() | {("pipeline", "9999_later")}
    backups_at_migration = []
    monkeypatch.setattr(database, "known_migrations", lambda: with_one_more)
    monkeypatch.setattr(
        database,
        "call_command",
        lambda *_, **__: backups_at_migration.append(len(list(settings.HOME.glob("backups/*")))),
    )
    nlpgen("invite", "ana")
    assert set(backups_at_migration) == {1}


def test_a_database_from_a_newer_version_is_refused(nlpgen):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("annotation", "9999_later")
    try:
        with pytest.raises(CommandError, match=r"newer version.*annotation\.9999_later"):
            nlpgen("invite", "ana")
    finally:
        recorder.record_unapplied("annotation", "9999_later")
    assert names() == []
