"""What `nlpgen up` does."""

import os
import shlex
import shutil
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connections

from nlpgen_site.accounts.links import first_pi_link
from nlpgen_site.errors import Refusal
from nlpgen_site.service import address
from nlpgen_site.service.database import prepare_database
from nlpgen_site.service.locks import sole_service
from nlpgen_site.service.outages import outlast
from nlpgen_site.service.private_redis import start_redis
from nlpgen_site.service.queues import REDIS_AWAY, redis_answers
from nlpgen_site.service.supervisor import Supervisor

PYTHON = [sys.executable, "-P", "-m"]
NLPGEN = [*PYTHON, "nlpgen_site"]
# vLLM puts today's date into gpt-oss prompts, so a long run would not see one prompt throughout.
PROMPT_DATE = "2026-01-01"


@dataclass(frozen=True)
class Service:
    host: str
    port: int
    public_url: str
    demo: bool
    workers: bool
    model: str
    vllm_args: str


def serve(service: Service, say: Callable[[str], None]) -> None:
    """Runs until it is interrupted, and then stops all that it started."""
    with ExitStack() as stack:
        stack.enter_context(sole_service())
        # Held here, so that requests wait rather than fail while gunicorn is restarted.
        listener = stack.enter_context(address.listen(service.host, service.port))
        local_url = address.url_of(listener)
        url = service.public_url or local_url
        outlast(lambda: prepare_database(say))
        link = outlast(first_pi_link)
        connections.close_all()
        address.remember_address(url)

        supervisor = stack.enter_context(Supervisor(say))
        supervisor.environment = _environment(service)
        if service.model:
            _start_model(supervisor, service)
        demo = supervisor.start("demo", [*NLPGEN, "demo"]) if service.demo else None
        queue = _start_queue(supervisor, service.workers)
        web = supervisor.start("web server", _gunicorn(listener), (listener.fileno(),))
        supervisor.wait_until(lambda: address.answers(f"{local_url}/health/"), web)
        if demo and not supervisor.wait_for_success(demo):
            say("The demo could not be set up. The rest works without it.")

        say(f"\nNLPGen is running at {url}\n  Data:  {settings.HOME}\n  Queue: {queue}")
        if not service.public_url and not address.is_private(listener):
            say("Other machines can connect, without encryption. See --public-url.")
        if link:
            say(f"\nSign in as the first PI with this one-time link:\n\n  {url}{link}")
        say("\nCtrl-C stops everything.")
        supervisor.watch()


def _environment(service: Service) -> dict[str, str]:
    hosts = [*settings.ALLOWED_HOSTS, *address.names_of(service.host)]
    environment = {
        "NLPGEN_HOME": str(settings.HOME),
        "NLPGEN_PUBLIC_URL": service.public_url,
        "NLPGEN_HOSTS": ",".join(hosts),
    }
    if sys.platform == "darwin":
        # Or macOS ends a forked process that first uses some system libraries.
        environment["OBJC_DISABLE_INITIALIZE_FORK_SAFETY"] = "YES"
    checkout = Path(__file__).parents[2]
    if (checkout / "manage.py").exists():
        paths = filter(None, [str(checkout), os.environ.get("PYTHONPATH")])
        environment["PYTHONPATH"] = os.pathsep.join(paths)
    return environment


def _gunicorn(listener: socket.socket) -> list[str]:
    return [
        *PYTHON,
        "gunicorn",
        "--config=python:nlpgen_site.service.gunicorn_settings",
        f"--bind=fd://{listener.fileno()}",
    ]


def _start_queue(supervisor: Supervisor, with_workers: bool) -> str:
    """Starts whatever does the long work, and describes it."""
    if settings.REDIS_URL:
        if not redis_answers(settings.REDIS_URL):
            raise Refusal(REDIS_AWAY)
        description = "RQ, on the Redis at REDIS_URL"
    elif not with_workers:
        raise Refusal("--no-workers needs REDIS_URL, through which other workers get the work.")
    elif url := start_redis(supervisor):
        supervisor.environment["REDIS_URL"] = url
        description = "RQ, on a private Redis"
    else:
        for queue in settings.RQ_QUEUES:
            supervisor.start(f"sweep for {queue}", [*NLPGEN, "sweep", "--queue", queue])
        return "none; there is no Redis server, so the built-in sweep does the work itself"
    supervisor.start("sweep", [*NLPGEN, "sweep"])
    for queue in settings.RQ_QUEUES if with_workers else ():
        supervisor.start(f"worker for {queue}", [*NLPGEN, "worker", "--queue", queue])
    return description


def _start_model(supervisor: Supervisor, service: Service) -> None:
    vllm = shutil.which("vllm", path=Path(sys.executable).parent) or shutil.which("vllm")
    if not vllm:
        raise Refusal(
            "--model needs vLLM, which is not installed. In the checkout, run "
            "`pip install '.[vllm]'`, or set NLPGEN_MODEL_URL to a server elsewhere."
        )
    try:
        extra = shlex.split(service.vllm_args)
    except ValueError as error:
        raise Refusal(f"--vllm-args cannot be read: {error}.") from None
    with address.listen("127.0.0.1", 0) as spare:
        url, port = address.url_of(spare), str(spare.getsockname()[1])
    supervisor.say(f"Starting vLLM with {service.model}. This can take several minutes.")
    command = [vllm, "serve", service.model, *extra, "--host", "127.0.0.1", "--port", port]
    date = os.environ.get("VLLM_SYSTEM_START_DATE") or PROMPT_DATE
    supervisor.environment["VLLM_SYSTEM_START_DATE"] = date
    server = supervisor.start("model server", command)
    supervisor.wait_until(lambda: address.answers(f"{url}/health"), server)
    name = _served_name(extra) or service.model
    supervisor.environment |= {"NLPGEN_MODEL_URL": f"{url}/v1", "NLPGEN_MODEL": name}
    supervisor.say(f"The model server is ready at {url}/v1")


def _served_name(vllm_args: list[str]) -> str:
    """vLLM answers to these names alone, if it is given any."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--served-model-name", "--served_model_name", nargs="*")
    names = parser.parse_known_args(vllm_args)[0].served_model_name
    return names[0] if names else ""
