"""A Redis of this home's own: on a Unix socket, with no port and nothing saved."""

import atexit
import shutil
import tempfile
from pathlib import Path
from urllib.parse import quote

from django.conf import settings
from django.core.cache import caches
from redis import Redis
from rq.utils import get_version

from nlpgen_site.errors import Refusal
from nlpgen_site.service.queues import redis_answers
from nlpgen_site.service.supervisor import Supervisor

LONGEST_SOCKET_PATH = 100
OLDEST_VERSION = (6, 2)


def find_server() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


def running_url() -> str | None:
    url = caches["signs"].get("private-redis")
    return url if url and redis_answers(url) else None


def start_redis(supervisor: Supervisor) -> str | None:
    """Its URL, or None if this machine has no Redis that works."""
    program = find_server()
    if not program:
        return None
    path, log = _socket_path(), settings.HOME / "redis.log"
    log.unlink(missing_ok=True)
    options = {"port": 0, "unixsocket": path, "unixsocketperm": 700, "save": "", "logfile": log}
    arguments = [word for key, value in options.items() for word in (f"--{key}", str(value))]
    url = f"unix://{quote(str(path))}"
    server = supervisor.start("Redis server", [program, *arguments, "--dir", str(path.parent)])
    try:
        supervisor.wait_until(lambda: redis_answers(url), server)
    except Refusal:
        supervisor.say(f"{program} did not start; see {log}.")
        return None
    if _version(url) < OLDEST_VERSION:
        supervisor.forget(server)
        supervisor.say(f"{program} is too old for RQ, which needs Redis 6.2.")
        return None
    supervisor.stopped_last = server
    caches["signs"].set("private-redis", url, timeout=None)
    return url


def _socket_path() -> Path:
    """In a folder that only this user can enter. The home's path may be too long for a socket."""
    usual = Path(tempfile.gettempdir())
    short = usual if len(bytes(usual)) + 30 < LONGEST_SOCKET_PATH else "/tmp"
    folder = tempfile.mkdtemp(prefix="nlpgen-", dir=short)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder) / "redis.sock"


def _version(url: str) -> tuple[int, ...]:
    with Redis.from_url(url) as redis:
        return get_version(redis)
