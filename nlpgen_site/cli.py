"""The `nlpgen` command."""

import atexit
import gc
import io
import os
import sys
from importlib.metadata import version

GROUPS = {
    "pipeline": "Papers and model labels",
    "annotation": "Studies and figures",
    "nlpgen_site": "Running the service",
}


def collect_garbage_seldom() -> None:
    """By default, Python spends much of a command's time searching what it has just imported."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def main() -> None:
    collect_garbage_seldom()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nlpgen_site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may know only ASCII.
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(overview())
    elif arguments in (["version"], ["--version"]):
        print(version("nlpgen"))
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(["nlpgen", *arguments])


def overview() -> str:
    import django
    from django.conf import settings
    from django.core.management import get_commands, load_command_class

    django.setup()
    lines = ["Usage: nlpgen COMMAND [OPTIONS]. Start with `nlpgen up --demo`."]
    for app, title in GROUPS.items():
        lines.append(f"\n{title}")
        for name in sorted(name for name, owner in get_commands().items() if owner == app):
            summary = load_command_class(app, name).help.split(". ")[0].rstrip(".")
            lines.append(f"  {name:<18} {summary}")
    lines.append(f"\n`nlpgen COMMAND --help` lists its options. Data is kept in {settings.HOME}.")
    return "\n".join(lines)
