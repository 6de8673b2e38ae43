"""Settings worked out from environment variables. A bad value stops with a plain message."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

SECONDS_TO_WAIT_FOR_A_LOCK = 20


def public_origin(url: str) -> str:
    """The scheme, host and port, as a browser writes them in its Origin header."""
    try:
        parts = urlsplit(url.strip().lower())
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        host = parts.netloc.rpartition(":")[0] if parts.port == usual_port else parts.netloc
        if parts.hostname and not (parts.path.strip("/") or parts.query or parts.username):
            return f"{parts.scheme}://{host}"
    except (KeyError, ValueError):
        pass
    raise SystemExit(
        f"The public URL must be like https://nlpgen.example.org, with no path, not “{url}”."
    )


def databases(url: str, home: Path) -> dict[str, dict[str, Any]]:
    if not url:
        return {
            "default": _sqlite(home / "nlpgen.sqlite3"),
            "replies": _sqlite(home / "replies.sqlite3"),
        }
    try:
        named = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        named = {"ENGINE": ""}
    engine = str(named["ENGINE"])
    if engine.endswith("sqlite3"):
        path = Path(str(named["NAME"])).resolve()
        return {"default": _sqlite(path), "replies": _sqlite(path.with_suffix(".replies.sqlite3"))}
    if engine.endswith("postgresql") and named["NAME"]:
        given: Any = named.get("OPTIONS", {})
        # Behind a pooler, a cursor's next fetch may reach another connection.
        named["DISABLE_SERVER_SIDE_CURSORS"] = True
        return {"default": named | {"OPTIONS": {"connect_timeout": 5} | given}}
    raise SystemExit("DATABASE_URL must be like postgres://user:password@host:5432/name.")


def _sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": SECONDS_TO_WAIT_FOR_A_LOCK,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
