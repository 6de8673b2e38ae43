"""Reads a scheme from `scheme.toml`, `prompts/<module>.md` and an optional `practice.toml`."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import ValidationError

from nlpgen_site.errors import Refusal
from pipeline.schemes.answers import checked
from pipeline.schemes.checks import MOST_REPORTED, mistakes
from pipeline.schemes.faults import faults
from pipeline.schemes.files import BUILT_IN, DECLARATION, PRACTICE, Files, folder_files, prompt_file
from pipeline.schemes.scheme import Scheme

DEFAULT_SCHEME = "nlpgenx"


def builtin_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN.glob(f"*/{DECLARATION}"))


@cache
def builtin(name: str) -> Scheme:
    if name not in builtin_names():
        raise Refusal(f"There is no built-in scheme “{name}”: {', '.join(builtin_names())}.")
    return from_files(folder_files(BUILT_IN / name))


def from_files(files: Files) -> Scheme:
    declared = _toml(files, DECLARATION)
    if "extends" in declared:
        declared = _extended(declared)
    if PRACTICE in files:
        practice = _toml(files, PRACTICE)
        if unknown := practice.keys() - {"practice"}:
            raise Refusal(f"{PRACTICE}: {min(unknown)}: each item starts with [[practice]].")
        declared["practice"] = practice.get("practice", [])
    lacking = []
    for module in _tables(declared.get("modules")):
        prompt = prompt_file(module.get("name"))
        if not module.setdefault("instructions", "") or prompt in files:
            module["instructions"] = files.get(prompt, "").strip()
        if not module["instructions"]:
            state = "empty" if prompt in files else "missing"
            lacking.append(f"{prompt} is {state}: every module needs its instructions.")
    # A misspelt module has no file either, and its name is the mistake to hear of.
    scheme = validated(declared)
    _refuse(lacking)
    return scheme


def validated(declared: dict[str, Any]) -> Scheme:
    try:
        scheme = Scheme.model_validate(declared)
    except ValidationError as error:
        raise Refusal("\n".join(faults(error, declared)[:MOST_REPORTED])) from None
    _refuse([f"{DECLARATION}: {mistake}." for mistake in mistakes(scheme)])
    _refuse(list(_practice_mistakes(scheme)))
    return scheme


def _refuse(found: list[str]) -> None:
    if found:
        raise Refusal("\n".join(found[:MOST_REPORTED]))


def _practice_mistakes(scheme: Scheme) -> Iterator[str]:
    for number, item in enumerate(scheme.practice, 1):
        try:
            module = scheme.module(item.module)
            checked(module, item.answer, module.judged_text(scheme.practice_inputs(item)))
        except Refusal as refusal:
            yield f"{PRACTICE}: item {number}: {refusal}"


def _toml(files: Files, name: str) -> dict[str, Any]:
    if name not in files:
        raise Refusal(f"{name} is missing.")
    try:
        return tomllib.loads(files[name])
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{name} is not valid TOML: {error}.") from None
    except (RecursionError, ValueError):
        raise Refusal(f"{name} has a value that is too deeply nested or too long.") from None


def _tables(value: object) -> list[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _extended(changes: dict[str, Any]) -> dict[str, Any]:
    """The base with the keys in `changes` replaced. Modules are matched by name, key by key."""
    if (base := changes.pop("extends")) not in builtin_names():
        raise Refusal(f"{DECLARATION}: extends: it must be one of {', '.join(builtin_names())}.")
    declared = builtin(base).model_dump(mode="json")
    changed = changes.get("modules", [])
    if changed != _tables(changed):
        # Left as it is, for the check to name.
        return declared | changes
    modules = {module["name"]: module for module in declared["modules"]}
    for module in changed:
        name = str(module.get("name"))
        modules[name] = {**modules.get(name, {}), **module}
    return {**declared, **changes, "modules": list(modules.values())}
