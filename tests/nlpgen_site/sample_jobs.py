"""Work for the tests' jobs. Workers in other processes import it."""

import os
import time
from contextlib import nullcontext
from pathlib import Path

from django.conf import settings
from django.db import OperationalError, transaction

from nlpgen_site.accounts.people import account_named
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome


def write_file(progress, name):
    path = settings.HOME / "downloads" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("a,b")
    details = {"job": {"state": "done", "get_state_display": "<i>From the details"}}
    return Outcome("Wrote <it>.", file=str(path), template="site/job_state.html", details=details)


def fail(progress, how):
    if how == "unstorable":
        return Outcome("Done.", details={"path": Path()})
    if how == "stop, and fail to tidy up":
        try:
            raise KeyboardInterrupt
        finally:
            raise OperationalError("the connection is lost")
    raise {
        "refusal": Refusal("The file is empty."),
        "crash": ZeroDivisionError(),
        "full": OSError(28, "No space left on device"),
        "stop": KeyboardInterrupt(),
    }[how]


def lose_the_database_once(progress, path):
    if not Path(path).exists():
        Path(path).touch()
        raise OperationalError("the connection is lost")
    return Outcome("Done.")


def wait_for(progress, path, in_transaction=False):
    """Reports its process's id as its note, until `path` exists."""
    with transaction.atomic() if in_transaction else nullcontext():
        account_named("made by a job")
        progress(3, 7, str(os.getpid()))
        eventually(Path(path).exists)
    return Outcome("Finished waiting.", url="/people/", url_label="See the people")


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
