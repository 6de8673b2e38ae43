"""Answers that cut a sentence between words and tag each piece."""

from html import escape
from itertools import chain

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


class Described(str):
    """Fragments in words: plain text in a cell or a terminal, and laid out in a page.

    Templates use `__html__` where a text has it, so each page that shows an answer gets the layout.
    """

    markup = ""

    def __html__(self) -> str:
        return self.markup


def fragments_in_words(module: Module, fragments: list[Fragment]) -> Described:
    lines, blocks = [], []
    for fragment, tags in zip(fragments, fragment_tags(module, fragments), strict=True):
        named = list(zip(module.dimensions, tags, strict=True))
        listed = "; ".join(f"{d.title.lower()} {', '.join(chosen)}" for d, chosen in named)
        # The tags come first, since a list that shortens this already shows the sentence.
        lines.append(f"{listed}: “{fragment['text']}”")
        badges = " ".join(_badge(dimension, chosen) for dimension, chosen in named)
        blocks.append(f'<span class="fragment"><q>{escape(fragment["text"])}</q> {badges}</span>')
    described = Described("\n".join(lines))
    described.markup = "".join(blocks)
    return described


def _badge(dimension: Dimension, chosen: tuple[str, ...]) -> str:
    kind = "badge" if chosen == (dimension.default,) else "badge accent"
    title, tags = escape(dimension.title), escape(", ".join(chosen))
    return f'<span class="{kind}"><small>{title}</small> {tags}</span>'


def _cut(sentence: str, pieces: list[str]) -> list[str]:
    words = sentence.split()
    given = [piece.split() for piece in pieces]
    if all(given) and list(chain.from_iterable(given)) == words:
        return [" ".join(piece) for piece in given]
    # Models and typists drop commas and change quotation marks, but may change no word.
    cuts, start = [], 0
    for number, piece in enumerate(pieces, 1):
        wanted, taken, end = _letters(piece), "", start
        while end < len(words) and (len(taken) < len(wanted) or not _letters(words[end])):
            taken += _letters(words[end])
            end += 1
        if taken != wanted or end == start:
            raise Refusal(f"Fragment {number} is not the next whole words of the sentence.")
        cuts.append(" ".join(words[start:end]))
        start = end
    if start < len(words):
        raise Refusal("The fragments stop before the end of the sentence.")
    return cuts


def _letters(text: str) -> str:
    """Without what nobody can see to copy, such as a soft hyphen."""
    return "".join(filter(str.isprintable, squash(text)))


def _checked_tags(dimension: Dimension, given: object) -> str | list[str]:
    allowed = [option.name for option in dimension.options]
    spellings = {
        **{alias.casefold(): o.name for o in dimension.options for alias in o.aliases},
        **{name.casefold(): name for name in allowed},
    }
    written = (tag.strip() for tag in _as_list(given))
    tags = {tag if tag in allowed else spellings.get(tag.casefold(), tag) for tag in written}
    if not tags or not tags <= set(allowed) or (len(tags) > 1 and not dimension.multiple):
        how_many = "one or more" if dimension.multiple else "one"
        raise Refusal(f"{dimension.title} takes {how_many} of: {', '.join(allowed)}.")
    return [tag for tag in allowed if tag in tags] if dimension.multiple else tags.pop()


def _as_list(tags: object) -> list[str]:
    if tags is None:
        return []
    return [str(tag) for tag in tags] if isinstance(tags, list) else [str(tags)]
