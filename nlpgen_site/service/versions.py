"""Which migrations a database has had, against those that this version of NLPGen has."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from nlpgen_site.errors import Refusal

Migrations = set[tuple[str, str]]
OWN_APPS = ("nlpgen_site", "pipeline", "annotation")


def applied_migrations(alias: str = "default") -> Migrations:
    return set(MigrationRecorder(connections[alias]).applied_migrations())


def known_migrations() -> Migrations:
    """Told from the files' names, because importing them would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def check_not_newer(applied: Migrations, what: str) -> None:
    unknown = {key for key in applied - known_migrations() if key[0] in OWN_APPS}
    if unknown:
        for migration in MigrationLoader(None).disk_migrations.values():
            unknown -= set(migration.replaces)
    if unknown:
        raise Refusal(
            f"This {what} was written by a newer version of NLPGen (it has the migration "
            f"{'.'.join(min(unknown))}). Upgrade NLPGen, or restore an earlier backup."
        )
