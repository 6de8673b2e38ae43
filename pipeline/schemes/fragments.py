"""Answers that cut a sentence between words and tag each piece."""

from nlpgen_site.errors import Refusal
from pipeline.schemes.module import Dimension, Fragment, Module
from pipeline.text.squash import squash

Tags = tuple[tuple[str, ...], ...]
"""One fragment's tags: for each dimension, in the scheme's order."""


def checked_fragments(module: Module, value: object, sentence: str) -> list[Fragment]:
    """The fragments with the sentence's own words as their text, and tags in the scheme's order."""
    if not isinstance(value, list) or not value or not all(isinstance(f, dict) for f in value):
        raise Refusal("The answer must be a list of one or more fragments.")
    texts = _cut(sentence, [str(fragment.get("text", "")) for fragment in value])
    return [
        {"text": text, **{d.name: _checked_tags(d, given.get(d.name)) for d in module.dimensions}}
        for text, given in zip(texts, value, strict=True)
    ]


def fragment_tags(module: Module, fragments: list[Fragment]) -> tuple[Tags, ...]:
    return tuple(
        tuple(tuple(_as_list(fragment[dimension.name])) for dimension in module.dimensions)
        for fragment in fragments
    )


def fragments_in_words(module: Module, fragments: list[Fragment]) -> str:
    lines = []
    for fragment, tags in zip(fragments, fragment_tags(module, fragments), strict=True):
        named = zip(module.dimensions, tags, strict=True)
        described = ", ".join(f"{d.title.lower()} {' '.join(chosen)}" for d, chosen in named)
        lines.append(f"“{fragment['text']}” ({described})")
    return "\n".join(lines)


def _cut(sentence: str, pieces: list[str]) -> list[str]:
    words = sentence.split()
    cuts, start = [], 0
    for number, piece in enumerate(pieces, 1):
        wanted, taken, end = squash(piece), "", start
        while end < len(words) and (len(taken) < len(wanted) or not squash(words[end])):
            taken += squash(words[end])
            end += 1
        if taken != wanted or end == start:
            raise Refusal(f"Fragment {number} is not the next whole words of the sentence.")
        cuts.append(" ".join(words[start:end]))
        start = end
    if start < len(words):
        raise Refusal("The fragments stop before the end of the sentence.")
    return cuts


def _checked_tags(dimension: Dimension, given: object) -> str | list[str]:
    allowed = [option.name for option in dimension.options]
    tags = _as_list(given)
    if not tags or not set(tags) <= set(allowed) or (len(tags) > 1 and not dimension.multiple):
        how_many = "one or more" if dimension.multiple else "one"
        raise Refusal(f"{dimension.title} takes {how_many} of: {', '.join(allowed)}.")
    return [tag for tag in allowed if tag in tags] if dimension.multiple else tags[0]


def _as_list(tags: object) -> list[str]:
    if tags is None:
        return []
    return [str(tag) for tag in tags] if isinstance(tags, list) else [str(tags)]
