"""The check that no word of the Introduction was lost between the file and the sentences."""

import re
from collections.abc import Iterable

_TOKEN = re.compile(r"[^\W_]+")
_TOKENS_SHOWN = 8


def coverage_fault(raw: Iterable[str], extracted: Iterable[str]) -> str:
    """Why the paper must be quarantined, or "" if every raw token is there, in order."""
    kept = "".join(_TOKEN.findall(" ".join(extracted)))
    tokens = _TOKEN.findall(" ".join(raw))
    place, missing = 0, []
    for token in tokens:
        if kept.startswith(token, place):
            place += len(token)
        else:
            missing.append(token)
    if not missing:
        return ""
    shown = " ".join(missing[:_TOKENS_SHOWN])[:200]
    return (
        f"The extracted Introduction lacks {len(missing):,} of the file's {len(tokens):,} tokens, "
        f"starting with “{shown}”."
    )
