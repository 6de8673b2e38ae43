"""Plain words for the failures that are the machine's doing, not the user's or NLPGen's."""

import errno
import logging
import re
import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import DatabaseError, InterfaceError, OperationalError, connections

T = TypeVar("T")
logger = logging.getLogger(__name__)

FULL = "The server’s disk is full. Free some space and try again."
LOCKED = "The database is locked by other work. Try again in a moment."
READ_ONLY = "The database cannot be written. Check its permissions and its disk."
DAMAGED = "The database is damaged. Bring back a backup with `nlpgen restore`."
UNREACHABLE = "The database cannot be reached. Check that it is running, and check DATABASE_URL."

SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: "The database cannot be read or written. Its disk may be full.",
    sqlite3.SQLITE_CANTOPEN: "The database cannot be opened. Check its permissions and its disk.",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
POSTGRESQL_CAUSES = {"55P03": LOCKED, "40P01": LOCKED, "53100": FULL, "25006": READ_ONLY}
# Lost connections, too many connections, and a server that is stopping or starting.
POSTGRESQL_UNREACHABLE = ("08", "53300", "57P")
# A refused connection has no code, and no wait mends a wrong password or name.
MISCONFIGURED = re.compile("authentication failed|no password|does not exist|no such database")
SECONDS_BETWEEN_TRIES = 1.0
SECONDS_BETWEEN_REMINDERS = 60


def outage_of(error: BaseException) -> str | None:
    """What is wrong and what to do about it, or None if this error is no outage."""
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    cause = error.__cause__ if isinstance(error, DatabaseError | InterfaceError) else error
    if isinstance(cause, sqlite3.Error):
        return SQLITE_CAUSES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if state := getattr(cause, "sqlstate", None):
        is_away = state.startswith(POSTGRESQL_UNREACHABLE)
        return UNREACHABLE if is_away else POSTGRESQL_CAUSES.get(state)
    return UNREACHABLE if isinstance(error, OperationalError | InterfaceError) else None


def explain(error: BaseException) -> str | None:
    """The same with the database's own words, which are for whoever runs the server."""
    outage = outage_of(error)
    return outage and f"{outage} ({_words(error)})"


def outlast(work: Callable[[], T]) -> T:
    """Repeats `work` for as long as the database is locked or away, and says so."""
    said_at = None
    while True:
        try:
            result = work()
        except (DatabaseError, InterfaceError) as error:
            raise_if_interrupted(error)
            outage = outage_of(error)
            if outage not in (LOCKED, UNREACHABLE) or MISCONFIGURED.search(str(error)):
                raise
            if said_at is None or time.monotonic() - said_at > SECONDS_BETWEEN_REMINDERS:
                said_at = time.monotonic()
                state = "is locked by other work" if outage == LOCKED else "cannot be reached"
                logger.warning("Waiting for the database, which %s. (%s)", state, _words(error))
            connections.close_all()
            time.sleep(SECONDS_BETWEEN_TRIES)
        else:
            if said_at is not None:
                logger.warning("The database answers again.")
            return result


def raise_if_interrupted(error: BaseException) -> None:
    """Tidying up after Ctrl-C fails during an outage, and that failure must not hide the Ctrl-C."""
    earlier = error.__context__
    while earlier and not isinstance(earlier, KeyboardInterrupt):
        earlier = earlier.__context__
    if earlier:
        raise KeyboardInterrupt from None


def _words(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
