"""Reads a scheme from `scheme.toml`, `prompts/<module>.md` and an optional `practice.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from nlpgen_site.errors import Refusal
from pipeline.schemes.answers import checked
from pipeline.schemes.checks import mistakes
from pipeline.schemes.scheme import Scheme

BUILT_IN = Path(__file__).parent / "builtin"
DEFAULT_SCHEME = "nlpgenx"
Files = Mapping[str, str]
"""A scheme's files: their text, by their path inside its folder."""


def builtin_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN.glob("*/scheme.toml"))


@cache
def builtin(name: str) -> Scheme:
    if name not in builtin_names():
        raise Refusal(f"There is no built-in scheme “{name}”: {', '.join(builtin_names())}.")
    return from_files(folder_files(BUILT_IN / name))


def folder_files(folder: Path) -> Files:
    paths = [*folder.glob("*.toml"), *folder.glob("prompts/*.md")]
    return {p.relative_to(folder).as_posix(): p.read_text(encoding="utf-8-sig") for p in paths}


def from_files(files: Files) -> Scheme:
    declared = _toml(files, "scheme.toml")
    if "extends" in declared:
        declared = _extended(builtin(str(declared.pop("extends"))), declared)
    if "practice.toml" in files:
        declared["practice"] = _toml(files, "practice.toml").get("practice", [])
    for module in _tables(declared.get("modules")):
        prompt = f"prompts/{module.get('name')}.md"
        if prompt in files:
            module["instructions"] = files[prompt].strip()
        elif "instructions" not in module:
            raise Refusal(f"{prompt} is missing: every module needs its instructions.")
    return validated(declared)


def validated(declared: dict[str, Any]) -> Scheme:
    try:
        scheme = Scheme.model_validate(declared)
    except ValidationError as error:
        raise Refusal(_described(error, declared)) from None
    if found := mistakes(scheme):
        raise Refusal(f"scheme.toml: {'; '.join(found[:5])}.")
    for number, item in enumerate(scheme.practice, 1):
        try:
            checked(scheme.module(item.module), item.answer, item.sentence)
        except Refusal as refusal:
            raise Refusal(f"practice.toml: item {number}: {refusal}") from None
    return scheme


def _toml(files: Files, name: str) -> dict[str, Any]:
    if name not in files:
        raise Refusal(f"{name} is missing.")
    try:
        return tomllib.loads(files[name])
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{name}: {error}.") from None


def _tables(value: object) -> list[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _extended(base: Scheme, changes: dict[str, Any]) -> dict[str, Any]:
    """`base` with the keys in `changes` replaced. Modules are matched by name, key by key."""
    declared = base.model_dump(mode="json")
    modules = {module["name"]: module for module in declared["modules"]}
    for module in _tables(changes.get("modules")):
        name = str(module.get("name"))
        modules[name] = {**modules.get(name, {}), **module}
    return {**declared, **changes, "modules": list(modules.values())}


def _described(error: ValidationError, declared: dict[str, Any]) -> str:
    first = error.errors()[0]
    steps, node = [], declared
    for step in first["loc"]:
        try:
            node = node[step]  # type: ignore[index]
        except (KeyError, IndexError, TypeError):
            node = {}
        if isinstance(step, int):
            steps.append(str(node.get("name", step + 1) if isinstance(node, dict) else step + 1))
        else:
            steps.append(step)
    file = "practice.toml" if steps[:1] == ["practice"] else "scheme.toml"
    return f"{file}: {' › '.join(steps)}: {first['msg'].removeprefix('Value error, ')}."
