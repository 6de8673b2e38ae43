from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings

from nlpgen_site import command
from nlpgen_site.errors import Refusal
from nlpgen_site.service.presence import present
from nlpgen_site.service.signals import interrupt_on_signals


class Command(command.Command):
    help = "Runs one more RQ worker, on this machine or another."
    waits_for_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=settings.RQ_QUEUES, help="default: both")

    def handle(self, *args: Any, queue: str | None, **options: Any) -> None:
        from nlpgen_site.service.queues import work

        if not settings.REDIS_URL:
            raise Refusal("A worker needs REDIS_URL. On one machine, `nlpgen up` starts its own.")
        queues = [queue] if queue else list(settings.RQ_QUEUES)
        interrupt_on_signals()
        with suppress(KeyboardInterrupt), present(queues):
            work(queues)
