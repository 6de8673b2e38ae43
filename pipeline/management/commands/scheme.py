from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from nlpgen_site import command
from nlpgen_site.plurals import counted
from pipeline import scheme_store
from pipeline.schemes.files import files_at, write_files
from pipeline.schemes.loading import builtin_names, from_files
from pipeline.schemes.writing import to_files


class Command(command.Command):
    help = "Lists, checks, adds, exports and deletes schemes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="Lists the schemes.")
        for action, about in (
            ("check", "Names the mistakes in a folder or zip, and stores nothing."),
            ("add", "Adds a folder or zip as a scheme, or as a new version of one."),
        ):
            actions.add_parser(action, help=about).add_argument("path", type=Path, metavar="PATH")
        export = actions.add_parser("export", help="Writes a scheme’s files, to edit or to share.")
        export.add_argument("name", metavar="NAME")
        export.add_argument("--output", required=True, type=Path, help="a new folder, or F.zip")
        export.add_argument("--number", type=int, help="the version; default: the current one")
        delete = actions.add_parser("delete", help="Deletes a scheme that nothing uses.")
        delete.add_argument("name", metavar="NAME")

    def handle(self, action: str, **options: Any) -> None:
        if action == "list":
            for name in scheme_store.scheme_names():
                version = scheme_store.current_version(name)
                shown = f"{name} (built in)" if name in builtin_names() else version
                self.stdout.write(f"{shown}: {version.scheme.title}")
        elif action == "check":
            scheme = from_files(files_at(options["path"]))
            scheme_store.check_own_name(scheme)
            modules, labels = len(scheme.modules), len(scheme.labels)
            parts = f"{counted(modules, 'module')} and {counted(labels, 'label')}"
            self.stdout.write(f"{scheme.name} has no mistakes: {parts}.")
        elif action == "add":
            scheme = from_files(files_at(options["path"]))
            version, is_new = scheme_store.add_scheme(scheme, None)
            if version.scheme.summary != scheme.summary:
                self.warn(f"Its summary was a built-in scheme’s, and is now: {version.summary}")
            self.stdout.write(f"New runs use {version}." if is_new else f"{version} is unchanged.")
        elif action == "export":
            version = scheme_store.version_of(options["name"], options["number"])
            write_files(to_files(version.editable), options["output"], version.name)
            self.stdout.write(f"Wrote {version} to {options['output']}.")
        else:
            scheme_store.delete_scheme(options["name"], None)
            self.stdout.write(f"Deleted {options['name']}.")
