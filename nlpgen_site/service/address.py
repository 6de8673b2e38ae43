"""Where the web server listens, and how it is reached."""

import errno
import socket
import time
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings

from nlpgen_site.errors import Refusal

DEFAULT_PORT = 8000
SECONDS_TO_WAIT_FOR_A_PORT = 2


def listen(host: str, port: int) -> socket.socket:
    """It waits a little, as the last server may still be stopping."""
    if not 0 <= port <= 65535:
        raise Refusal(f"A port is a number up to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_A_PORT
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise Refusal(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
            if time.monotonic() > deadline:
                raise Refusal(
                    f"Port {port} is already in use. Choose another with --port, "
                    "or with `make run PORT=…`."
                ) from None
        time.sleep(0.1)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{_bracketed(host)}:{port}"


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def names_of(host: str) -> list[str]:
    """What a browser may call a server that listens on `host`."""
    if host in ("0.0.0.0", "::"):
        return [socket.gethostname()]
    return [_bracketed(host)] if ":" in host else [host, socket.gethostbyname(host)]


def answers(url: str) -> bool:
    """Asks directly, whatever proxy the environment names."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=2)
    try:
        connection.request("GET", parts.path)
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def remember_address(url: str) -> None:
    (settings.HOME / "address").write_text(url)


def last_address() -> str:
    """Where `up` last served this home, so that other commands can print working links."""
    path = settings.HOME / "address"
    return (path.exists() and path.read_text()) or f"http://127.0.0.1:{DEFAULT_PORT}"


def is_local(url: str) -> bool:
    """Whether it can be opened only on this computer."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
