"""Other versions of PostgreSQL's programs, and a pooler in front of it."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from urllib.parse import quote

import pytest
from django.db import connection

from nlpgen_site.accounts.people import account_named
from nlpgen_site.models import Account
from pipeline.models import Run
from tests.factories import make_corpus
from tests.nlpgen_site.sample_jobs import eventually

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="PostgreSQL only"),
    pytest.mark.usefixtures("transactional_db", "environment"),
]
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def test_a_dump_by_version_17_is_restored_to_an_earlier_server(nlpgen, tmp_path):
    account_named("before")
    nlpgen("backup", "--output", tmp_path / "made.zip")
    with (
        zipfile.ZipFile(tmp_path / "made.zip") as made,
        zipfile.ZipFile(tmp_path / "17.zip", "w") as as_by_17,
    ):
        for name in made.namelist():
            content, last = made.read(name), b"SET client_encoding"
            if b"transaction_timeout" not in content:
                content = content.replace(last, b"SET transaction_timeout = 0;\n" + last)
            as_by_17.writestr(name, content)
    account_named("after")
    nlpgen("restore", tmp_path / "17.zip")
    assert Account.objects.get().username == "before"


def test_a_wait_for_a_lock_is_limited():
    connection.close()
    assert connection.cursor().execute("SHOW lock_timeout").fetchone() == ("20s",)


@pytest.fixture
def pooled(mode):
    """The address of a PgBouncer, which has a socket and no port."""
    if not PGBOUNCER:
        pytest.skip("there is no pgbouncer")
    connection.ensure_connection()
    to = connection.connection.info
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "ini").write_text(
            f"[databases]\npooled = host={to.host} port={to.port} dbname={to.dbname} user={to.user}"
            f"\n[pgbouncer]\nunix_socket_dir = {folder}\nauth_type = any\npool_mode = {mode}\n"
        )
        as_user = ["--user", "nobody"] if os.getuid() == 0 else []
        with subprocess.Popen([PGBOUNCER, "--quiet", *as_user, folder / "ini"]) as pooler:
            try:
                eventually((folder / ".s.PGSQL.6432").exists)
                yield f"postgres://{to.user}@{quote(name, safe='')}:6432/pooled"
            finally:
                pooler.terminate()


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_pooler_serves_a_run_and_no_backup_spoils_it(run, pooled, mode, tmp_path):
    make_corpus(papers=1, sentences=5)
    backup = run("backup", "--output", tmp_path / "b.zip", DATABASE_URL=pooled)
    assert (tmp_path / "b.zip").exists() == (mode == "session"), backup.stderr
    assert ("server’s own address" in backup.stderr) == (mode == "transaction")
    labelled = run("annotate", "--corpus=corpus", "--run=r", "--engine=rules", DATABASE_URL=pooled)
    assert labelled.returncode == 0, labelled.stderr
    assert Run.objects.get().done == 5
