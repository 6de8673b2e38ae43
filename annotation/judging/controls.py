"""The buttons and keys with which a module is answered."""

import string
from collections.abc import Mapping
from typing import Any

from annotation.models import Protocol
from annotation.studies.sides import sides_of
from pipeline.schemes.module import Kind, Module
from pipeline.schemes.scheme import Scheme

_VERDICTS = [
    {"value": True, "name": "Correct", "words": "", "keys": ["1", "c"]},
    {"value": False, "name": "Incorrect", "words": "", "keys": ["2", "i", "x"]},
]
_TOOLS = {"flag": "f", "comment": "m", "cannot": "u"}
_SPARE_COMMENT_KEY = "c"
_OWN_DIGITS = {*string.digits, "10"}


def controls(module: Module, protocol: str, scheme: Scheme | None = None) -> dict[str, Any]:
    options = _options(module, sides_of(scheme, module) if scheme else {})
    is_verifying = protocol == Protocol.VERIFICATION
    buttons = _VERDICTS if is_verifying else options
    dimensions = _dimensions(module)
    tags = [] if is_verifying else [tag for one in dimensions for tag in one["options"]]
    taken = {key for option in (*options, *tags) for key in option["keys"]}
    tools = {**_TOOLS, "comment": _SPARE_COMMENT_KEY} if tags and "m" in taken else _TOOLS
    verdicts = "fragment-verdicts" if dimensions else "buttons"
    return {
        "widget": verdicts if buttons else module.kind.value,
        "buttons": buttons,
        "corrections": options if needs_correction(module, protocol) else [],
        "dimensions": dimensions,
        # A key that the scheme gives to an answer is not also a tool's.
        "tools": {tool: key for tool, key in tools.items() if key not in taken},
    }


def needs_correction(module: Module, protocol: str) -> bool:
    return protocol == Protocol.VERIFICATION and len(module.options) > 2


def _options(module: Module, sides: Mapping[Any, str]) -> list[dict[str, Any]]:
    """An answer that names a side stands on that side, and the two get the first keys."""
    options, listed = [], list(module.options)
    if sides and module.kind is Kind.CHOICE:
        listed = [*map(module.option, sides), *(o for o in listed if o.value not in sides)]
    # On a scale from 0, the key 1 must not answer 0.
    is_numbered = all(option.name in _OWN_DIGITS for option in module.options)
    for number, option in enumerate(listed, 1):
        keys = [option.key.lower()] if option.key else []
        digit = option.name if is_numbered else str(number)
        if len(digit) == 1 and digit not in (other.key for other in module.options):
            keys.append(digit)
        if module.kind is Kind.YES_NO:
            keys.append(option.name[0].lower())
        words = option.words or sides.get(option.value, "")
        options.append({"value": option.value, "name": option.name, "words": words, "keys": keys})
    if not sides:
        return options
    first, second = sides
    return sorted(options, key=lambda one: (one["value"] == second) - (one["value"] == first))


def _dimensions(module: Module) -> list[dict[str, Any]]:
    """A tag to which the scheme gives no key gets the next free one."""
    given = {option.key.lower() for one in module.dimensions for option in one.options}
    taken = {*given, *_TOOLS.values()}
    free = (key for key in "123456789" + string.ascii_lowercase if key not in taken)
    return [
        {
            **dimension.model_dump(exclude={"options"}),
            "options": [
                {
                    "value": option.name,
                    "name": option.name,
                    "words": option.words,
                    "keys": list(option.key.lower() or next(free, "")),
                }
                for option in dimension.options
            ],
        }
        for dimension in module.dimensions
    ]
