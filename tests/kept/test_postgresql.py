"""A PostgreSQL database of the first release, with two jobs and a run still waiting in it.

That release wrote `postgresql-1`: the backup, and three tables of its study's export. Its labels
came from a stand-in server, and its judgements are simulated.
"""

import os
from contextlib import closing
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

import psycopg
import pytest

from tests.kept.opening import assert_holds, restored
from tests.papers import read_rows

KEPT = Path(__file__).parent / "postgresql-1"
SERVER = os.environ.get("DATABASE_URL", "")

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.skipif(not SERVER.startswith("postgres"), reason="DATABASE_URL is not PostgreSQL"),
]


@pytest.fixture
def empty_database():
    name = f"kept_{uuid4().hex}"
    with closing(psycopg.connect(SERVER, autocommit=True)) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield f"{SERVER.rpartition('/')[0]}/{name}"
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_it_is_migrated_and_its_waiting_work_is_done(empty_database, tmp_path):
    restored(KEPT, tmp_path, empty_database)("sweep", "--once")

    with closing(psycopg.connect(empty_database)) as database:
        jobs = database.execute("SELECT state, outcome FROM nlpgen_site_job ORDER BY id").fetchall()
        runs = database.execute("SELECT name, state FROM pipeline_run ORDER BY id").fetchall()
    assert [state for state, _ in jobs] == ["done", "done"]
    assert runs == [("run", "done"), ("waiting", "done")]

    ZipFile(tmp_path / "home" / jobs[0][1]["file"]).extractall(tmp_path / "now")
    for table in ("judgements.csv", "items.csv", "audited.csv"):
        assert_holds(read_rows(tmp_path / "now" / table), read_rows(KEPT / table))
