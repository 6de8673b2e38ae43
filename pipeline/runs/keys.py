"""A run's key stays out of the database: in the environment, or in a file of its owner's alone."""

import json
import os
from pathlib import Path

from django.conf import settings

from pipeline.engines.llm.server import Server
from pipeline.models import Run


def server_at(url: str, key: str = "") -> Server:
    return Server(url.strip(), (key or os.environ.get("NLPGEN_API_KEY", "")).strip())


def keep_key(run: Run, url: str, key: str) -> None:
    """Keeps a typed key, and an address that holds more than may be shown, for the workers."""
    forget_key(run)
    if key or Server(url).secrets:
        path = _path(run)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(json.dumps({"url": url, "key": key}))


def kept_key(run: Run) -> tuple[str, str]:
    """The address and key as they were typed."""
    try:
        kept = json.loads(_path(run).read_text())
    except FileNotFoundError:
        return run.settings["url"], ""
    return kept["url"], kept["key"]


def forget_key(run: Run) -> None:
    _path(run).unlink(missing_ok=True)


def _path(run: Run) -> Path:
    return settings.HOME / "keys" / f"{run.pk}-{run.token}.json"
