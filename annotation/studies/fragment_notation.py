"""Fragments as a person can type them in one cell: each piece, then its tags in braces."""

import re

from nlpgen_site.errors import Refusal
from pipeline.schemes.answers import checked
from pipeline.schemes.fragments import fragment_tags
from pipeline.schemes.module import Answer, Dimension, Fragment, Module


def written(module: Module, fragments: list[Fragment]) -> str:
    lines = []
    for fragment, tags in zip(fragments, fragment_tags(module, fragments), strict=True):
        named = zip(module.dimensions, tags, strict=True)
        listed = "; ".join(f"{dimension.name}: {', '.join(chosen)}" for dimension, chosen in named)
        lines.append(f"{fragment['text']} {{{listed}}}")
    return "\n".join(lines)


def uses_notation(module: Module, cell: str) -> bool:
    return bool(module.dimensions and _braces(module).search(cell))


def read(module: Module, cell: str, sentence: str) -> Answer:
    *parts, rest = _braces(module).split(cell)
    if rest.strip(" .\n"):
        raise Refusal("The last fragment has no tags in braces after it.")
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return checked(module, [_fragment(module, text, tags) for text, tags in pairs], sentence)


def _braces(module: Module) -> re.Pattern[str]:
    # Only braces that open with a dimension's name, as the sentence may have its own.
    names = "|".join(dimension.name for dimension in module.dimensions)
    return re.compile(rf"\{{\s*((?:{names})\s*:[^{{}}]*)\}}", re.IGNORECASE)


def _fragment(module: Module, text: str, tags: str) -> Fragment:
    pairs = (part.partition(":") for part in tags.split(";") if part.strip())
    given = {name.strip().casefold(): values for name, _, values in pairs}
    for unknown in given.keys() - {dimension.name for dimension in module.dimensions}:
        raise Refusal(f"Fragments are not tagged with “{unknown}”.")
    return {"text": text, **{d.name: _tags(d, given.get(d.name)) for d in module.dimensions}}


def _tags(dimension: Dimension, values: str | None) -> list[str]:
    return [tag for tag in (values or dimension.default).split(",") if tag.strip()]
