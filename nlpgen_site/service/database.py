"""Brings the database up to date, so that no command needs a set-up step."""

from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def prepare_database() -> None:
    for alias in settings.DATABASES:
        with FileLock(settings.HOME / "migrate.lock"):
            executor = MigrationExecutor(connections[alias])
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", database=alias, verbosity=0, skip_checks=True)
