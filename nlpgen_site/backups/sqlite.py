"""Copies SQLite's files through its backup API, which takes a snapshot and blocks no writer."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connections

from nlpgen_site.environment import SECONDS_TO_WAIT_FOR_A_LOCK
from nlpgen_site.errors import Refusal
from nlpgen_site.service.outages import DAMAGED, LOCKED, outage_of

# In this order, every label in the first copy has its replies in the second.
FILES = ("default.sqlite3", "replies.sqlite3")


def dump(folder: Path) -> None:
    for name in FILES:
        _copy(_live(name), folder / name)


def load(folder: Path) -> None:
    for name in FILES:
        with closing(sqlite3.connect(folder / name)) as copy:
            if copy.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise Refusal("The database in this backup is damaged.")
    connections.close_all()
    for name in FILES:
        try:
            _copy(folder / name, _live(name))
        except sqlite3.DatabaseError as error:
            if outage_of(error) != DAMAGED:
                raise
            _set_aside(_live(name))
            _copy(folder / name, _live(name))


def _live(name: str) -> Path:
    return Path(str(settings.DATABASES[Path(name).stem]["NAME"]))


def _copy(source: Path, target: Path) -> None:
    def refuse_if_locked(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise Refusal(LOCKED)  # Python would try again for ever.

    with (
        closing(sqlite3.connect(source, SECONDS_TO_WAIT_FOR_A_LOCK)) as reading,
        closing(sqlite3.connect(target, SECONDS_TO_WAIT_FOR_A_LOCK)) as writing,
    ):
        reading.backup(writing, progress=refuse_if_locked)


def _set_aside(damaged: Path) -> None:
    for file in (Path(f"{damaged}{ending}") for ending in ("", "-wal", "-shm")):
        if file.exists():
            file.replace(f"{file}.damaged")
