"""What the model is sent. Fixed text comes first and the sentence last, for the prefix cache."""

import json
from collections.abc import Sequence
from typing import Any

from pipeline.schemes.module import SURROUNDINGS, Dimension, Kind, Module
from pipeline.schemes.scheme import TextField

TEXT_PLACEHOLDER = "<the text>"


def prompt(
    module: Module,
    inputs: dict[str, str],
    structured: bool = False,
    fields: Sequence[TextField] = (),
) -> str:
    reply_format = _json_format(module) if structured else _line_format(module)
    # A field starts on a line of its own, as its first line may be indented.
    leads = {field.name: f"{field.caption}:\n" for field in fields}
    shown = [
        leads.get(name, f"{_title(name)}: ") + (inputs[name] or "(none)")
        for name in _in_order(inputs)
    ]
    return "\n\n".join([module.instructions, f"Question: {module.question}", reply_format, *shown])


def response_format(module: Module) -> dict[str, Any]:
    """Of the ways to constrain a reply, this is the one that vLLM and llama.cpp both honour."""
    schema = _object({"reasoning": {"type": "string"}, "answer": _answer_schema(module)})
    return {
        "type": "json_schema",
        "json_schema": {"name": module.name, "schema": schema, "strict": True},
    }


def _in_order(inputs: dict[str, str]) -> list[str]:
    return sorted(inputs, key=lambda name: (name != "heading", name not in SURROUNDINGS))


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _line_format(module: Module) -> str:
    opening = "First give your reasoning in a few sentences. Then end with one last line"
    if module.kind is Kind.TEXT:
        return f"{opening} of the form “Answer: {TEXT_PLACEHOLDER}”."
    if module.kind is Kind.FRAGMENTS:
        return f"{opening}: “Answer:”, followed by {_described(module)}"
    lines = " or ".join(f"“Answer: {option.name}”" for option in module.options)
    return f"{opening}, which is exactly {lines}."


def _json_format(module: Module) -> str:
    return (
        "Reply with one JSON object. Its “reasoning” is your reasoning in a few sentences, "
        f"and its “answer” is {_described(module)}"
    )


def _described(module: Module) -> str:
    if module.kind is Kind.TEXT:
        return "the text that is asked for."
    if module.is_categorical:
        return f"one of {json.dumps([option.name for option in module.options])}."
    tags = "".join(
        f'\n- "{d.name}": {"a list of one or more" if d.multiple else "one"} of '
        f"{json.dumps([option.name for option in d.options])}"
        for d in module.dimensions
    )
    return (
        "a JSON list with one object for each fragment, in order. Together the fragments hold "
        f'every word of the sentence. Each object has:\n- "text": the fragment’s exact words{tags}'
    )


def _answer_schema(module: Module) -> dict[str, Any]:
    if module.kind is Kind.TEXT:
        return {"type": "string"}
    if module.is_categorical:
        return {"type": "string", "enum": [option.name for option in module.options]}
    tags = {dimension.name: _tag_schema(dimension) for dimension in module.dimensions}
    return {"type": "array", "items": _object({"text": {"type": "string"}, **tags})}


def _tag_schema(dimension: Dimension) -> dict[str, Any]:
    one = {"type": "string", "enum": [option.name for option in dimension.options]}
    return {"type": "array", "items": one} if dimension.multiple else one


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
