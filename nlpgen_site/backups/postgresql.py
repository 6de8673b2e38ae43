"""Copies a PostgreSQL database with its own tools. pg_dump reads one snapshot."""

import os
import shutil
import subprocess
from pathlib import Path

from django.db import connection
from django.db.backends.postgresql.client import DatabaseClient

from nlpgen_site.errors import Refusal

FILES = ("database.sql",)


def dump(folder: Path) -> None:
    _run("pg_dump", "--no-owner", "--no-privileges", f"--file={folder / FILES[0]}")


def load(folder: Path) -> None:
    """In one transaction, so a failure leaves the database as it was."""
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    connection.close()
    drop = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    careful = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    _run("psql", *careful, *drop, f"--file={folder / FILES[0]}")


def _run(tool: str, *arguments: str) -> None:
    if not shutil.which(tool):
        raise Refusal(f"{tool} is not on PATH. Install PostgreSQL’s client programs.")
    (_, *where), secrets = DatabaseClient.settings_to_cmd_args_env(
        connection.settings_dict, ["--no-password", *arguments]
    )
    done = subprocess.run(
        [tool, *where], env=os.environ | (secrets or {}), capture_output=True, text=True
    )
    if done.returncode:
        raise Refusal(f"{tool} failed: {done.stderr.strip()}")
