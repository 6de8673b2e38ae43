"""Plain words for the failures that are the machine's doing, not the user's or NLPGen's."""

import errno
import sqlite3

from django.db import DatabaseError, InterfaceError, OperationalError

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
    first_line = str(error).strip().partition("\n")[0]
    return outage and f"{outage} ({first_line})"
