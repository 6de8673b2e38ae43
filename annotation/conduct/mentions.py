"""Taking people's names out of what others have typed."""

import re
from collections.abc import Mapping

from nlpgen_site.models import Account

SHORTEST_NAME = 2
"""One letter points to nobody, and may be a word."""


def renamed(text: str, replacements: Mapping[Account, str]) -> str:
    """With each account's user name and email address replaced, whatever their case."""
    by_name = {
        name: replacement
        for account, replacement in replacements.items()
        for name in (account.username, account.email)
        if len(name) >= SHORTEST_NAME
    }
    if not by_name:
        return text
    names = sorted(by_name, key=len, reverse=True)
    groups = "|".join(f"({re.escape(name)})" for name in names)
    pattern = re.compile(rf"(?<!\w)(?:{groups})(?!\w)", re.IGNORECASE)
    return pattern.sub(lambda found: by_name[names[(found.lastindex or 1) - 1]], text)
