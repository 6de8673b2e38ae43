import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from django.db import connection, connections

from tests.nlpgen_site.sample_jobs import eventually

NLPGEN = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


@pytest.fixture
def environment(transactional_db, tmp_path, settings):
    """For a separate process: a new home, with a long path, on this test's database."""
    settings.HOME = home = tmp_path / ("a long name " * 10).strip()
    settings.CACHES = {
        name: cache | {"LOCATION": home / cache["LOCATION"].name}
        for name, cache in settings.CACHES.items()
    }
    home.mkdir()
    variables = {"NLPGEN_HOME": str(home), "DJANGO_SETTINGS_MODULE": "nlpgen_site.settings"}
    if connection.vendor == "sqlite":
        (home / "nlpgen.sqlite3").symlink_to(connection.settings_dict["NAME"])
        (home / "replies.sqlite3").symlink_to(connections["replies"].settings_dict["NAME"])
    else:
        server = os.environ["DATABASE_URL"].rpartition("/")[0]
        variables["DATABASE_URL"] = f"{server}/{quote(connection.settings_dict['NAME'])}"
    return os.environ | variables | {"DJANGO_ALLOW_ASYNC_UNSAFE": ""}


@pytest.fixture
def run(environment):
    """Runs a command in a process of its own, to its end."""

    def run(*arguments, **variables):
        return subprocess.run(
            [*NLPGEN, *arguments],
            env=environment | variables,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def start_up(environment, tmp_path):
    """Starts `nlpgen up`, and gives its process and what it printed."""
    started = []

    def start(*arguments, **variables):
        log = tmp_path / "up.log"
        with log.open("w") as output:
            command = [*NLPGEN, "up", *arguments]
            process = subprocess.Popen(
                command, env=environment | variables, stdout=output, stderr=output
            )
        started.append(process)
        eventually(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        return process, log

    yield start
    for process in started:
        process.terminate()
        process.wait()
