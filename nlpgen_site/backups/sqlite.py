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
    _check(folder)
    connections.close_all()
    try:
        _copy_in(folder)
    except sqlite3.DatabaseError as error:
        if outage_of(error) != DAMAGED:
            raise
        load_over_damage(folder)


def load_over_damage(folder: Path) -> None:
    """Both files are set aside, as one may be whole and in no backup."""
    _check(folder)
    connections.close_all()
    for name in FILES:
        _set_aside(_live(name))
    _copy_in(folder)


def _check(folder: Path) -> None:
    for name in FILES:
        with closing(sqlite3.connect(folder / name)) as copy:
            try:
                is_whole = copy.execute("PRAGMA quick_check").fetchone() == ("ok",)
            except sqlite3.DatabaseError as error:
                if outage_of(error) != DAMAGED:
                    raise
                is_whole = False
        if not is_whole:
            raise Refusal("The database in this backup is damaged.")


def _copy_in(folder: Path) -> None:
    for name in FILES:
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


def _set_aside(database: Path) -> None:
    """The log keeps its ending, by which SQLite finds the last commits."""
    for ending in ("", "-wal", "-shm"):
        file, aside = Path(f"{database}{ending}"), Path(f"{database}.damaged{ending}")
        aside.unlink(missing_ok=True)
        if file.exists():
            file.replace(aside)
