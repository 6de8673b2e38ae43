"""Checks each part of an installation, and says how to mend it. It changes nothing."""

import shutil
from dataclasses import dataclass
from typing import Literal

import django_rq
from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils.module_loading import import_string
from rq import Worker

from nlpgen_site.errors import Refusal
from nlpgen_site.service.outages import DAMAGED, explain
from nlpgen_site.service.presence import is_present
from nlpgen_site.service.private_redis import find_server, running_url
from nlpgen_site.service.queues import REDIS_AWAY, redis_answers
from nlpgen_site.service.versions import applied_migrations, check_not_newer, known_migrations

GIGABYTE = 10**9


@dataclass(frozen=True)
class Finding:
    part: str
    state: Literal["ok", "warning", "failed"]
    message: str


def examine(parts: list[str]) -> list[Finding]:
    checks = settings.DOCTOR_CHECKS
    if unknown := [part for part in parts if part not in checks]:
        raise Refusal(f"There is no part “{unknown[0]}”. There are: {', '.join(checks)}.")
    return [import_string(checks[part])() for part in parts or checks]


def check_database() -> Finding:
    where = f"{connection.display_name}, {connection.settings_dict['NAME']}"
    try:
        applied = applied_migrations()
        check_not_newer(applied, "database")
        if connection.vendor == "sqlite":
            _check_sqlite()
    except (Refusal, DatabaseError) as error:
        return Finding("Database", "failed", explain(error) or str(error))
    if applied and known_migrations() - applied:
        advice = "It is from an earlier version. `nlpgen up` backs it up and migrates it."
        return Finding("Database", "warning", f"{where}. {advice}")
    return Finding("Database", "ok", where)


def _check_sqlite() -> None:
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise Refusal(DAMAGED)
    applied_migrations("replies")  # It must open. Reading all its gigabytes would take minutes.
    with transaction.atomic():
        pass  # Taking the write lock shows that nothing else is stuck with it.


def check_redis() -> Finding:
    if settings.REDIS_URL:
        if redis_answers(settings.REDIS_URL):
            return Finding("Redis", "ok", "The server at REDIS_URL answers.")
        return Finding("Redis", "failed", REDIS_AWAY)
    if running_url():
        return Finding("Redis", "ok", "The private server of `nlpgen up` answers.")
    if program := find_server():
        return Finding("Redis", "ok", f"`nlpgen up` starts its own, with {program}.")
    advice = "Install redis-server to use RQ. Without it, the built-in sweep does the same work."
    return Finding("Redis", "warning", f"None is on PATH. {advice}")


def check_workers() -> Finding:
    idle = [queue for queue in settings.RQ_QUEUES if not has_worker(queue)]
    if idle:
        advice = "Start `nlpgen up`" + (", or `nlpgen worker`." if settings.REDIS_URL else ".")
        return Finding("Workers", "warning", f"None is taking {' or '.join(idle)}. {advice}")
    if (settings.REDIS_URL or running_url()) and not is_present("sweep"):
        advice = "Unless one runs on another machine, start `nlpgen up` or `nlpgen sweep`."
        return Finding("Workers", "warning", f"No sweep is handing them work. {advice}")
    return Finding("Workers", "ok", "Jobs and runs are being taken.")


def has_worker(queue: str) -> bool:
    """RQ knows of other machines' workers, but forgets them when Redis restarts."""
    if is_present(queue):
        return True
    return redis_answers(settings.REDIS_URL) and bool(Worker.all(queue=django_rq.get_queue(queue)))


def check_disk() -> Finding:
    free = shutil.disk_usage(settings.HOME).free / GIGABYTE
    found = f"{free:,.1f} GB free in {settings.HOME}."
    if free >= 2:
        return Finding("Disk", "ok", found)
    advice = "Free some space, starting with old backups, or move the home and set NLPGEN_HOME."
    return Finding("Disk", "warning" if free >= 0.1 else "failed", f"{found} {advice}")
