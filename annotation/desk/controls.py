"""The buttons and keys with which a module is answered."""

from typing import Any

from annotation.models import Protocol
from pipeline.schemes.module import Kind, Module

_VERDICTS = [
    {"value": True, "name": "Correct", "words": "", "keys": ["1", "c"]},
    {"value": False, "name": "Incorrect", "words": "", "keys": ["2", "i", "x"]},
]
_TOOLS = {"flag": "f", "comment": "m", "cannot": "u"}


def controls(module: Module, protocol: str) -> dict[str, Any]:
    options = _options(module)
    is_verifying = protocol == Protocol.VERIFICATION
    buttons = _VERDICTS if is_verifying else options
    taken = {key for option in options for key in option["keys"]}
    needs_correction = is_verifying and module.kind is not Kind.YES_NO and len(options) > 2
    return {
        "widget": "buttons" if buttons else module.kind.value,
        "buttons": buttons,
        "corrections": options if needs_correction else [],
        "dimensions": [dimension.model_dump() for dimension in module.dimensions],
        # A key that the scheme gives to an answer is not also a tool's.
        "tools": {tool: key for tool, key in _TOOLS.items() if key not in taken},
    }


def _options(module: Module) -> list[dict[str, Any]]:
    options = []
    for number, option in enumerate(module.options, 1):
        keys = [option.key.lower()] if option.key else []
        if number < 10 and str(number) not in (other.key for other in module.options):
            keys.append(str(number))
        if module.kind is Kind.YES_NO:
            keys.append(option.name[0].lower())
        options.append(
            {"value": option.value, "name": option.name, "words": option.words, "keys": keys}
        )
    return options
