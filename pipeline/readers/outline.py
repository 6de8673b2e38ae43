"""Gathers a reader's headings and paragraphs into parts, working out how the headings nest."""

import re
from dataclasses import dataclass, replace

from pipeline.readers.document import Part
from pipeline.text.cleaning import clean
from pipeline.text.sections import is_in_abstract, section_of

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*|[A-Z](?:\.\d{1,2})+)(?:\.? |\.(?=[A-Z][a-z]))")
_ROMAN = re.compile(r"(?=[IVX])(X{0,2}(?:IX|IV|V?I{0,3}))\.? (?=[A-Z])")
_LETTERED = re.compile(r"[A-H]\.? [A-Z]")
_MAIN_HEADING = re.compile(
    r"(?:abstract|introduction|background|related works?|(?:materials? and )?methods?|methodology"
    r"|methods and materials|experiments|results?|(?:general )?discussions?|conclusions?"
    r"|concluding remarks|summary|future work|limitations)(?: (?:and|&) [\w ]{3,25})?[.:]?",
    re.I,
)
_CLOSING_HEADING = re.compile(
    r"(?:[A-H] )?(?:acknowledge?ments?|references|bibliography|appendi(?:x|ces)|funding"
    r"|ethics? statement|ethical considerations?|broader impacts?|supplementa(?:ry|l) \w+"
    r"|author contributions?|competing interests?|conflicts? of interests?"
    r"|data availability)\b|limitations$",
    re.I,
)
_REFERENCES = re.compile(
    r"(?:references?(?: and notes| cited)?|bibliography|(?:literature|works) cited)[.:]?", re.I
)
_OPENS_ABSTRACT = re.compile(
    r"(?:background|introduction|context|importance|objective|aim|purpose|rationale|motivation)",
    re.I,
)
_ENDS_ABSTRACT = re.compile(r"conclusion|interpretation", re.I)
_LONGEST_ABSTRACT = 4_000


def split_number(heading: str) -> tuple[str, str]:
    """A heading's number, if it starts with one, and the rest."""
    found = _NUMBER.match(heading) or _ROMAN.match(heading)
    return (found[1], heading[found.end() :]) if found else ("", heading)


def is_usual_heading(text: str) -> bool:
    """Whether the words alone mark this as the heading of a main section."""
    words = split_number(text)[1]
    closing = _CLOSING_HEADING.match(words) and len(words.split()) <= 3
    return bool(_MAIN_HEADING.fullmatch(words) or closing or _REFERENCES.fullmatch(words))


def is_main_heading(text: str) -> bool:
    return bool(_MAIN_HEADING.fullmatch(split_number(text)[1]))


def is_reference_heading(text: str) -> bool:
    return bool(_REFERENCES.fullmatch(split_number(text)[1]))


def _fits_an_abstract(parts: list[Part]) -> bool:
    return sum(len(text) for part in parts for text in part.paragraphs) <= _LONGEST_ABSTRACT


def _with_body_released(parts: list[Part]) -> list[Part]:
    """A converter may set "Abstract" a level above the whole body. `parts` start with it."""
    under = [part for part in parts if is_in_abstract(part.headings)]
    tops = {part.headings[0] for part in parts if part.headings} - {*parts[0].headings[:1]}
    if _fits_an_abstract(under) or any(map(is_main_heading, tops)):
        return parts
    return [replace(p, headings=p.headings[1:]) if is_in_abstract(p.headings) else p for p in parts]


@dataclass
class _Heading:
    text: str
    number: str = ""
    depth: int = 0
    is_main: bool = False


class Outline:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._open: list[_Heading] = []
        self._numbered: dict[str, _Heading] = {}
        self._part: Part | None = None
        self._abstract_at: int | None = None

    def abstract(self, paragraphs: list[str]) -> None:
        self.heading_at(1, "Abstract")
        for text in paragraphs:
            self.paragraph(text)
        self.close()

    def close(self, depth: int = 1) -> None:
        """Ends the open headings of this depth and below."""
        self._open = [heading for heading in self._open if heading.depth < depth]
        self._part = None

    def heading_at(self, depth: int, text: str) -> None:
        """For formats that state how deep a heading is."""
        self.close(depth)
        if text := clean(text):
            self._begin(_Heading(text, depth=depth))

    def heading(self, text: str, number: str = "") -> None:
        """For flat formats: the number tells the depth, or else the wording does."""
        text, number = clean(text), clean(number).rstrip(".")
        if not number and not any(map(str.isalpha, text)):
            return
        if not number:
            number = split_number(text)[0]
        elif split_number(text)[0] != number:
            text = f"{number} {text}".strip()
        words = split_number(text)[1]
        is_main = is_usual_heading(text) or (words.isupper() and len(words) > 9)
        is_repeat = number in self._numbered and number not in (h.number for h in self._open[-1:])
        if (is_repeat or _LETTERED.match(text)) and self._has_concluded():
            self._open = []  # An appendix, which may start its numbers again.
        if is_repeat and not is_usual_heading(text):
            number = ""  # A footnote or a list item that was taken for a heading.
        heading = _Heading(text, number, 1, is_main)
        if number:
            above = (number[:dot] for dot, character in enumerate(number) if character == ".")
            self._open = [self._numbered[key] for key in above if key in self._numbered]
            self._numbered[number] = heading
        else:
            self._open = self._parents_of_unnumbered(text, is_main)
        self._begin(heading)

    def _begin(self, heading: _Heading) -> None:
        self._open.append(heading)
        self._part = None
        if heading.text.casefold() == "abstract":
            self._abstract_at = len(self.parts)

    def with_abstract_gathered(self) -> list[Part]:
        """The parts, where a structured abstract's labels may look like the paper's headings."""
        start = self._abstract_at
        following = [] if start is None else self.parts[start:]
        labels = [part.headings[0] if part.headings else "" for part in following]
        if start is None or not labels:
            return self.parts
        if not _OPENS_ABSTRACT.match(labels[0]):
            return self.parts[:start] + _with_body_released(following)
        size = next((n for n, label in enumerate(labels, 1) if _ENDS_ABSTRACT.match(label)), 0)
        own, body = following[:size], following[size:]
        if not _fits_an_abstract(own) or not any(map(is_main_heading, labels[size:])):
            return self.parts
        gathered = [replace(part, headings=("Abstract", *part.headings)) for part in own]
        return self.parts[:start] + gathered + body

    def _has_concluded(self) -> bool:
        """Under a Roman numeral, letters mark subsections and say nothing of appendices."""
        top = self._open[:1]
        is_conclusion = section_of([heading.text for heading in top]) == "conclusion"
        return is_conclusion and top[0].number.isdigit()

    def _parents_of_unnumbered(self, text: str, is_main: bool) -> list[_Heading]:
        if _CLOSING_HEADING.match(text):
            return []
        if numbered := [above for above in self._open if above.number]:
            # Among numbered headings this is a run-in one, unless it plainly opens a section.
            opens_section = is_main and text.lower().startswith(("conclu", "discussion"))
            return [] if opens_section else numbered
        top = self._open[:1]
        if is_main or not top or not top[0].is_main:
            return []
        # What follows an abstract or an introduction is likelier a section of its own.
        return [] if top[0].text.lower().startswith(("abstract", "introduction")) else top

    def paragraph(self, text: str) -> None:
        if text := clean(text):
            self._current().paragraphs.append(text)

    def unread(self, text: str) -> None:
        if text := clean(text):
            self._current().unread.append(text)

    def _current(self) -> Part:
        if self._part is None:
            self._part = Part(tuple(heading.text for heading in self._open), [])
            self.parts.append(self._part)
        return self._part
