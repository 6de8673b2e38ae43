"""Which of a paper's sections a heading belongs to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

Outline = Sequence[Sequence[str]]
"""For each part of a paper, its heading's ancestors and then the heading."""

OTHER = "other"
KEYWORDS = {
    "abstract": "abstract",
    "introduction": "introduction",
    "result": "results",
    "discussion": "discussion",
    "conclusion": "conclusion",
    "ablation": "results",
}
_BACKGROUND = re.compile(r"(?:(?:\d|I|A)[.)]? ?\|? ?)?background\b", re.I)
_FRONT_MATTER = re.compile(
    r"key ?(?:words?|points|messages)|index terms|highlights|significance|abbreviations"
    r"|(?:(?:author|lay|plain.\w+)\S* )?summary|research in context|trial registration",
    re.I,
)


def section_of(headings: Sequence[str], extra_keywords: Mapping[str, str] | None = None) -> str:
    """The nearest heading with a keyword decides, and within it the first keyword."""
    keywords = KEYWORDS | {
        word.casefold(): section for word, section in (extra_keywords or {}).items() if word
    }
    for heading in reversed(headings):
        folded = heading.casefold()
        found = [word for word in keywords if word in folded]
        if found:
            return keywords[min(found, key=lambda word: (folded.index(word), -len(word)))]
    return OTHER


def sections_of(outline: Outline, keywords: Mapping[str, str] | None = None) -> list[str]:
    """Each part's section: by its keywords, and by two rules that look at the whole paper."""
    sections = [
        "abstract" if is_in_abstract(headings) else section_of(headings, keywords)
        for headings in outline
    ]
    if any(outline) and "introduction" not in sections:
        # A keyword that the PI has given to "other" keeps its headings out.
        named = dict.fromkeys(keywords or {}, "introduction")
        for part in _opening(outline, sections):
            if section_of(outline[part], named) == OTHER:
                sections[part] = "introduction"
    return sections


def is_in_abstract(headings: Sequence[str]) -> bool:
    """A structured abstract's "Results" is not the paper's. Its labels have no numbers."""
    is_under = len(headings) > 1 and headings[0].casefold().rstrip(".:") == "abstract"
    return is_under and not headings[1][:1].isdigit()


def _opening(outline: Outline, sections: list[str]) -> list[int]:
    """The parts with which the body opens, while they are unheaded or under "Background"."""
    tops = [headings[0] if headings else "" for headings in outline]
    is_front = [
        section == "abstract" or bool(_FRONT_MATTER.match(top))
        for top, section in zip(tops, sections, strict=True)
    ]
    body = next((n for n, top in enumerate(tops) if top and not is_front[n]), len(tops))
    background = []
    if body < len(tops) and _BACKGROUND.match(tops[body]):
        background = list(takewhile(lambda n: tops[n] == tops[body], range(body, len(tops))))
    # Text above the abstract, or above "Background" where there is none, is the title page.
    front = sections[:body]
    start = front.index("abstract") if "abstract" in front else body if background else 0
    return [n for n in range(start, body) if not tops[n]] + background


@dataclass(frozen=True)
class Heading:
    """A heading with the parts under it and its subheadings, or one part under no heading."""

    path: Sequence[str]
    parts: range

    @property
    def key(self) -> str:
        return f"{self.parts.start}.{len(self.path)}"


def headings_in(outline: Outline) -> Iterator[Heading]:
    """In reading order, so a heading comes before its subheadings."""
    for start, path in enumerate(outline):
        if not path:
            yield Heading(path, range(start, start + 1))
        for depth in range(1, len(path) + 1):
            if not start or outline[start - 1][:depth] != path[:depth]:
                others = (
                    n for n in range(start, len(outline)) if outline[n][:depth] != path[:depth]
                )
                yield Heading(path[:depth], range(start, next(others, len(outline))))


def chosen_by_part(outline: Outline, chosen: Mapping[str, str]) -> dict[int, str]:
    """`chosen` is by a heading's key. The nearest heading with a choice decides."""
    headings = (one for one in headings_in(outline) if one.key in chosen) if chosen else ()
    return {part: chosen[heading.key] for heading in headings for part in heading.parts}
