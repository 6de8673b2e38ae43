from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings

from nlpgen_site import command
from nlpgen_site.service.presence import present
from nlpgen_site.service.signals import interrupt_on_signals
from nlpgen_site.service.sweep import Dispatch, perform, sweep, sweep_forever


class Command(command.Command):
    help = "Hands unfinished work to the workers. Without REDIS_URL it does the work itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=settings.RQ_QUEUES, help="default: both")
        parser.add_argument("--once", action="store_true", help="make one pass, and stop")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.waits_for_database = not options["once"]  # Single passes on a timer would pile up.
        return super().execute(*args, **options)

    def handle(self, *args: Any, queue: str | None, once: bool, **options: Any) -> None:
        queues = [queue] if queue else list(settings.RQ_QUEUES)
        dispatch: Dispatch = perform
        if settings.REDIS_URL:
            from nlpgen_site.service.queues import enqueue

            dispatch = enqueue
        if once:
            sweep(queues, dispatch)
            return
        interrupt_on_signals()
        with suppress(KeyboardInterrupt), present(["sweep"] if settings.REDIS_URL else queues):
            sweep_forever(queues, dispatch)
