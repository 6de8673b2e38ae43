"""Taking people's names out of what others have typed."""

import re
from collections.abc import Mapping

from nlpgen_site.models import Account

SHORTEST_NAME = 2
"""One letter points to nobody, and may be a word."""


def places_of(account: Account, text: str) -> list[tuple[int, int]]:
    """Where the text has the account's user name, email address or crowd id, in any case."""
    names = _names({account: ""})
    return [found.span() for found in _pattern(list(names)).finditer(text)] if names else []


def renamed(text: str, replacements: Mapping[Account, str]) -> str:
    """With each account's user name, email address and crowd id replaced, whatever their case."""
    by_name = _names(replacements)
    if not by_name:
        return text
    names = list(by_name)
    return _pattern(names).sub(lambda found: by_name[names[(found.lastindex or 1) - 1]], text)


def _names(replacements: Mapping[Account, str]) -> dict[str, str]:
    """The longest first, so that an address is not taken for the name that begins it."""
    by_name = {
        name: replacement
        for account, replacement in replacements.items()
        for name in (account.username, account.email, account.crowd_id or "")
        if len(name) >= SHORTEST_NAME
    }
    return {name: by_name[name] for name in sorted(by_name, key=len, reverse=True)}


def _pattern(names: list[str]) -> re.Pattern[str]:
    groups = "|".join(f"({re.escape(name)})" for name in names)
    return re.compile(rf"(?<!\w)(?:{groups})(?!\w)", re.IGNORECASE)
