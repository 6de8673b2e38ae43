"""Where `up` last served this home, so that other commands can print working links."""

from django.conf import settings

DEFAULT_PORT = 8000


def remember_address(url: str) -> None:
    (settings.HOME / "address").write_text(url)


def last_address() -> str:
    path = settings.HOME / "address"
    return (path.exists() and path.read_text()) or f"http://127.0.0.1:{DEFAULT_PORT}"
