"""A word and its opposite, which 1 and 0 may stand for."""

from collections.abc import Iterable

_NEGATIONS = ("not", "non", "no", "un", "im", "in", "ir", "il", "dis")
_OPPOSITES = {
    "positive": "negative",
    "pos": "neg",
    "good": "bad",
    "pass": "fail",
    "present": "absent",
    "accept": "reject",
}


def affirming(keys: Iterable[str]) -> str:
    """Of two opposites in lower case with no spaces, the one that affirms. Otherwise nothing."""
    words = sorted(set(keys))
    for yes, no in (words, words[::-1]) if len(words) == 2 else ():
        if _OPPOSITES.get(yes) == no or no in [prefix + yes for prefix in _NEGATIONS]:
            return yes
    return ""
