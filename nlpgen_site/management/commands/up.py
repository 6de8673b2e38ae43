from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import fields
from typing import Any

from django.conf import settings

from nlpgen_site import command
from nlpgen_site.environment import public_origin
from nlpgen_site.service.address import DEFAULT_PORT
from nlpgen_site.service.signals import interrupt_on_signals


class Command(command.Command):
    help = "Runs the web server, the queue and the workers."
    needs_database = False  # It migrates once it is sure that no other `up` is running.

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--port", type=int, default=DEFAULT_PORT, help="default %(default)s; 0 for any")
        add("--host", default="127.0.0.1", help="the address to listen on; default %(default)s")
        add("--public-url", default=settings.PUBLIC_URL, help="the address of a reverse proxy")
        add("--demo", action="store_true", help="add fictional papers and studies to try")
        add("--model", default="", help="also start `vllm serve MODEL`, and wait for it")
        add("--vllm-args", default="", help="more options for vLLM, as --vllm-args='-tp 4'")
        add(
            "--no-workers",
            dest="workers",
            action="store_false",
            help="leave the work to `nlpgen worker` processes that share REDIS_URL",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from nlpgen_site.service.serving import Service, serve

        if options["public_url"]:
            options["public_url"] = public_origin(options["public_url"])
        service = Service(**{field.name: options[field.name] for field in fields(Service)})
        interrupt_on_signals()
        with suppress(KeyboardInterrupt):
            serve(service, self.say)
        self.say("\nNLPGen has stopped.")

    def say(self, message: str) -> None:
        with suppress(OSError):  # A closed terminal or a full log must not stop the service.
            self.stdout.write(message)
            self.stdout.flush()
