"""Brings the database up to date, so that no command needs a set-up step."""

import os
from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from nlpgen_site.errors import Refusal
from nlpgen_site.service.versions import applied_migrations, check_not_newer, known_migrations

BACKUPS_KEPT = 3


def prepare_database(say: Callable[[str], None] = lambda message: None) -> None:
    if not _outdated():
        return
    with FileLock(settings.HOME / "migrate.lock"):
        outdated = _outdated()  # Another process may have done it while this one waited.
        if "default" in outdated and applied_migrations():
            _back_up_first(say)
        for alias in outdated:
            call_command("migrate", database=alias, verbosity=0)


def _outdated() -> list[str]:
    applied = {alias: applied_migrations(alias) for alias in settings.DATABASES}
    for migrations in applied.values():
        check_not_newer(migrations, "database")
    known = known_migrations()
    return [alias for alias, migrations in applied.items() if known - migrations]


def _back_up_first(say: Callable[[str], None]) -> None:
    from nlpgen_site.backups.archives import back_up, dated_path

    stage = f"before-migrating-from-{len(applied_migrations())}"
    path = dated_path(stage)
    say(f"This version changes the database. Backing it up first, to {path}")
    try:
        back_up(path)
    except Refusal as refusal:
        raise Refusal(
            f"The database needs migrating, but could not be backed up first. {refusal} "
            "Or back it up yourself, and run `nlpgen migrate`."
        ) from None
    # One for each stage, so that retrying a migration that fails halfway keeps the first backup.
    for repeated in set(path.parent.glob(f"{stage}-*.zip")) - {path}:
        repeated.unlink()
    backups = sorted(path.parent.glob("before-migrating-*.zip"), key=os.path.getmtime)
    for old in backups[:-BACKUPS_KEPT]:
        old.unlink()
