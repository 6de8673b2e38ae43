"""Which sweeps and workers are alive in this home, for `doctor`."""

from contextlib import AbstractContextManager

from django.core.cache import caches

from nlpgen_site.heartbeat import kept_fresh

SECONDS_BETWEEN_SIGNS = 3


def present(roles: list[str]) -> AbstractContextManager[None]:
    keys = [f"presence-{role}" for role in roles]
    return kept_fresh(keys, lambda: True, SECONDS_BETWEEN_SIGNS)


def is_present(role: str) -> bool:
    return bool(caches["signs"].get(f"presence-{role}"))
