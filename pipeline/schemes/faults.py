"""Says where in a scheme's files a declaration is wrong, in the format's own words."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline.schemes.files import DECLARATION, PRACTICE

_LIST, _TABLE = "it must be a list, in square brackets", "it must be a table of keys and values"
_WORDING = {
    "missing": "this key is missing",
    "extra_forbidden": "the format has no such key here",
    "string_pattern_mismatch": (
        "a name has up to 60 small letters, digits and underscores, and starts with a letter; "
        "a scheme’s may also have hyphens"
    ),
    "string_type": "it must be text, in quotes",
    "string_too_short": "it is empty",
    "tuple_type": _LIST,
    "dict_type": _TABLE,
    "model_type": _TABLE,
}


def faults(error: ValidationError, declared: dict[str, Any]) -> list[str]:
    found: dict[tuple[str, ...], str] = {}
    for details in error.errors():
        steps = _steps(details, declared)
        # A list that has lost a faulty entry is then reported as too short.
        if details["type"] != "too_short" or not any(s[: len(steps)] == steps for s in found):
            found[steps] = _in_words(details)
    return [
        f"{PRACTICE if steps[:1] == ('practice',) else DECLARATION}: {' › '.join(steps)}: {words}."
        for steps, words in found.items()
    ]


def _in_words(details: ErrorDetails) -> str:
    limits = details.get("ctx", {})
    if details["type"] == "too_short":
        return f"it needs at least {limits['min_length']}"
    if details["type"] == "too_long":
        return f"it may have at most {limits['max_length']}"
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    return _WORDING.get(details["type"], message.replace("String should have", "it may have"))


def _steps(details: ErrorDetails, declared: dict[str, Any]) -> tuple[str, ...]:
    """The keys that lead to the fault. An entry of a list goes by its name, or its number."""
    steps: list[str] = []
    node: Any = declared
    for step in details["loc"]:
        try:
            node = node[step]
        except (KeyError, IndexError, TypeError):
            # Any other step that is not in the file is pydantic's name for one of several types.
            return (*steps, str(step)) if details["type"] == "missing" else tuple(steps)
        if isinstance(step, int):
            steps.append(str(node.get("name", step + 1) if isinstance(node, dict) else step + 1))
        else:
            steps.append(step)
    return tuple(steps)
