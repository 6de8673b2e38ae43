from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import FileLock, Timeout

from nlpgen_site.errors import Refusal
from nlpgen_site.service.address import last_address


@contextmanager
def sole_service() -> Iterator[None]:
    """Held by `up` while it runs, and by `restore`."""
    lock = FileLock(settings.HOME / "up.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise Refusal(
            f"NLPGen is already running on {settings.HOME}, at {last_address()}. Stop it first."
        ) from None
    try:
        yield
    finally:
        lock.release()
