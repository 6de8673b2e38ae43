"""The folder that holds an installation's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def find_home() -> Path:
    named = os.environ.get("NLPGEN_HOME")
    home = Path(named).expanduser().resolve() if named else user_data_path("nlpgen")
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"NLPGEN_HOME cannot be used: {home}: {error.strerror}.") from None
    return home


def secret_key(home: Path) -> str:
    """This installation's key, generated on first use and readable by its owner alone."""
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
