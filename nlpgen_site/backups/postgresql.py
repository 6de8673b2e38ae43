"""Copies a PostgreSQL database with its own tools. pg_dump reads one snapshot."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

from django.db import connection, connections
from django.db.backends.postgresql.client import DatabaseClient

from nlpgen_site.errors import Refusal

FILES = ("database.sql",)


def dump(folder: Path) -> None:
    _run("pg_dump", "--no-owner", "--no-privileges", f"--file={folder / FILES[0]}")


def load(folder: Path) -> None:
    """In one transaction, so a failure leaves the database as it was."""
    _drop_transaction_timeout(folder / FILES[0])
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    connection.close()
    drop = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    careful = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    _run("psql", *careful, *drop, f"--file={folder / FILES[0]}")


def _drop_transaction_timeout(script: Path) -> None:
    """pg_dump 17 and later set it even for an earlier server, which then rejects its own dump."""
    with script.open("r+b") as file:
        preamble = file.read(4096).partition(b"\nCREATE ")[0]
        if found := re.search(rb"^SET transaction_timeout = 0;", preamble, re.M):
            file.seek(found.start())
            file.write(b"--")


def _check_own_session() -> None:
    """Both tools empty their session's search path, which would break whoever got it next."""
    with (
        closing(connections.create_connection("default")) as one,
        closing(connections.create_connection("default")) as other,
    ):
        seen = [
            client.cursor().execute("SELECT pg_backend_pid()").fetchone()
            for client in (one, other) * 5
        ]
    if seen[0] == seen[1] or seen != seen[:2] * 5:
        raise Refusal(
            "DATABASE_URL is a pooler in transaction mode, which PostgreSQL’s backup programs "
            "cannot use safely. For this command, set it to the database server’s own address."
        )


def _run(tool: str, *arguments: str) -> None:
    if not shutil.which(tool):
        raise Refusal(f"{tool} is not on PATH. Install PostgreSQL’s client programs.")
    _check_own_session()
    (_, *where), secrets = DatabaseClient.settings_to_cmd_args_env(
        connection.settings_dict, ["--no-password", *arguments]
    )
    done = subprocess.run(
        [tool, *where], env=os.environ | (secrets or {}), capture_output=True, text=True
    )
    if done.returncode:
        raise Refusal(f"{tool} failed: {done.stderr.strip()}")
