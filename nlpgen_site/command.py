"""What all of NLPGen's commands share."""

import csv
import json
import sqlite3
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, InterfaceError

from nlpgen_site.encodings import in_brief, reading_as
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress
from nlpgen_site.service.database import prepare_database
from nlpgen_site.service.outages import explain, outlast

SECONDS_BETWEEN_LOG_LINES = 10


class Command(BaseCommand):
    """Works on an empty home, and reports a refusal plainly, with no traceback."""

    # The checks import every view, which would slow each command's start.
    requires_system_checks: list[str] = []
    needs_database = True
    waits_for_database = False
    _notes: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.waits_for_database:
                outlast(lambda: prepare_database(self.warn))
            elif self.needs_database:
                prepare_database(self.warn)
            with reading_as(options.get("encoding")) as self._notes:
                result = super().execute(*args, **options)
            for note in in_brief(self._notes):
                (self.warn if options.get("format") == "json" else self.stdout.write)(note)
            return result
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        except (DatabaseError, InterfaceError, sqlite3.Error) as error:
            if explanation := explain(error):
                raise CommandError(explanation) from None
            raise
        except OSError as error:
            raise CommandError(f"{error.filename or 'Error'}: {error.strerror or error}") from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def write_json(self, value: Any) -> None:
        if self._notes:
            value = value | {"notes": [*self._notes, *value.get("notes", ())]}
        # Escaped, so that it is valid JSON whatever the terminal's encoding.
        self.stdout.write(json.dumps(value, indent=2, allow_nan=False))

    def warn(self, message: str) -> None:
        self.stderr.write(message, style_func=self.style.WARNING)

    @contextmanager
    def progress(self, title: str) -> Iterator[Progress]:
        """A bar on a terminal; in a log, a line every few seconds. Both go to standard error."""
        if not self.stderr.isatty():
            yield self._progress_lines(title)
            return
        from rich import progress as bars
        from rich.console import Console

        with bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(),
            bars.TextColumn("{task.fields[note]}", markup=False),
            console=Console(stderr=True),
            transient=True,
        ) as bar:
            task = bar.add_task(title, total=None, note="")

            def advance(done: int, total: int | None = None, note: str = "") -> None:
                bar.update(task, completed=done, total=total, note=note)

            yield advance

    def _progress_lines(self, title: str) -> Progress:
        last = time.monotonic()

        def report(done: int, total: int | None = None, note: str = "") -> None:
            nonlocal last
            if time.monotonic() - last >= SECONDS_BETWEEN_LOG_LINES:
                last = time.monotonic()
                of = f" of {total:,}" if total else ""
                self.stderr.write(f"{title}: {done:,}{of} {note}".rstrip(), style_func=str)

        return report


def add_encoding(parser: ArgumentParser) -> None:
    """For a command that reads a table or a text. `Command` applies it and reports the guesses."""
    parser.add_argument("--encoding", help="such as mac-roman or cp1250; default: detect it")


def comma_separated(text: str) -> list[str]:
    """A part that holds a comma goes in double quotes."""
    lines = csv.reader(text.splitlines(), skipinitialspace=True)
    return [part.strip() for parts in lines for part in parts if part.strip()]
