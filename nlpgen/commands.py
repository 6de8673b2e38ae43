"""Runs a command in a process of its own. Django allows a process one home, and refuses to work
inside a notebook's event loop."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from nlpgen_site.errors import Refusal

Option = str | int | float | bool | PathLike[str] | Sequence[str] | None
"""A sequence repeats its flag. None and False leave it out."""
_MAIN = "from nlpgen_site.cli import main; main()"
_REFUSAL = "CommandError: "


def run(
    home: Path, command: str, arguments: Sequence[object], options: Mapping[str, Option]
) -> str:
    """Gives what it printed. Its progress and warnings are shown as they come."""
    paths = filter(None, (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")))
    environment = os.environ | {
        "NLPGEN_HOME": str(home),
        "DJANGO_SETTINGS_MODULE": "nlpgen_site.settings",
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONIOENCODING": "utf-8",
    }
    line = [sys.executable, "-P", "-c", _MAIN, command, *_flags(options)]
    line += ["--", *map(str, arguments)] if arguments else []
    failure: list[str] = []
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        subprocess.Popen(
            line, env=environment, stdout=output, stderr=subprocess.PIPE, encoding="utf-8"
        ) as process,
    ):
        try:
            for said in process.stderr or ():
                if failure or said.startswith((_REFUSAL, "usage: ")):
                    failure.append(said)
                elif not said.startswith(f"Wrote {tempfile.gettempdir()}"):
                    print(said, end="", file=sys.stderr)
        except BaseException:
            process.terminate()
            raise
        if process.wait():
            reason = "".join(failure).strip() or f"{command} failed. Its message is above."
            is_usage = reason.startswith("usage: ")
            raise Refusal(reason.splitlines()[-1] if is_usage else reason.removeprefix(_REFUSAL))
        output.seek(0)
        return output.read()


def joined(names: str | Sequence[object]) -> str | None:
    """For a flag that takes a list with commas."""
    names = [names] if isinstance(names, str) else names
    return ",".join('"{}"'.format(str(name).replace('"', '""')) for name in names) or None


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, given in options.items():
        flag = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                yield flag if value is True else f"{flag}={value}"
