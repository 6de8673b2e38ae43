from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.core.management.commands import migrate


class Command(migrate.Command):
    """Django's own does one database, and on SQLite there are two."""

    help = "Migrates with no backup first. Other commands back up and migrate by themselves."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(database=None)

    def handle(self, *args: Any, **options: Any) -> None:
        for alias in [options["database"]] if options["database"] else settings.DATABASES:
            super().handle(*args, **options | {"database": alias})
