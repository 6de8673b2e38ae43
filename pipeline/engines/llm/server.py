"""Where a model is served, with its secrets kept apart from what may be shown."""

import base64
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from nlpgen_site.errors import Refusal

HIDDEN = "[hidden]"
# A shorter one would match ordinary words.
SHORTEST_SECRET = 4


@dataclass(frozen=True, repr=False)
class Server:
    url: str
    """As it was typed, so it may hold a password or a key. Show `address` instead."""
    key: str = ""

    def __post_init__(self) -> None:
        _split(self.url)
        if not (self.key.isascii() and self.key.isprintable()):
            raise Refusal("The key has a character that no key has. Copy it again.")

    @cached_property
    def address(self) -> str:
        parts = _split(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

    def endpoint(self, path: str) -> str:
        query = _split(self.url).query
        return f"{self.address}/{path}{'?' if query else ''}{query}"

    @cached_property
    def headers(self) -> dict[str, str]:
        parts = _split(self.url)
        if self.key:
            # Azure reads the second.
            return {"Authorization": f"Bearer {self.key}", "api-key": self.key}
        if parts.username is not None:
            pair = unquote(f"{parts.username}:{parts.password or ''}")
            return {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}
        return {}

    @cached_property
    def proxy(self) -> str:
        """From the variables alone: asking macOS for its settings can crash a forked process."""
        parts = _split(self.address)
        proxy = getproxies_environment().get(parts.scheme, "")
        if (
            not proxy
            or _is_loopback(parts.hostname or "")
            or proxy_bypass_environment(parts.netloc)
        ):
            return ""
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        try:
            _split(proxy)
        except Refusal:
            example = "http://proxy.example.org:3128"
            raise Refusal(f"{self.proxy_variable} must look like {example}.") from None
        return proxy

    @property
    def proxy_variable(self) -> str:
        return f"{_split(self.url).scheme.upper()}_PROXY"

    @property
    def route(self) -> str:
        """Words to follow “cannot be reached”."""
        return f" through the proxy {Server(self.proxy).address}" if self.proxy else ""

    @cached_property
    def secrets(self) -> list[str]:
        parts = _split(self.url)
        found = [
            self.headers.get("Authorization", "").partition(" ")[2],
            unquote(parts.password or parts.username or ""),
            parts.query,
            *(value for _, value in parse_qsl(parts.query)),
        ]
        return [secret for secret in found if len(secret) >= SHORTEST_SECRET]

    def scrubbed(self, text: str) -> str:
        """Some servers quote the key in their errors."""
        for secret in self.secrets:
            text = text.replace(secret, HIDDEN)
        return text


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        found = ip_address(host)
        return found.is_loopback or found.is_unspecified
    return host == "localhost"


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    # It is not quoted, as it may hold a key.
    raise Refusal("The server’s address must look like http://localhost:8000/v1.")
