"""Puts right what a PDF parser such as GROBID commonly gets wrong."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pipeline.readers.document import Part
from pipeline.readers.floats import CAPTION, LONGEST_CAPTION, is_float
from pipeline.text.mending import continues, is_unfinished
from pipeline.text.sections import section_of

_INTRUDER = re.compile(
    r"(?:Figure|Table) \d{1,2}: [A-Z(]|(?<![^ ])[*∗†‡§] ?[A-Z][a-z]+ (?=[a-z]{2})"
)
_BACK_MATTER = re.compile(
    r"(?:[A-H] )?(Appendix|Appendices)(?: [A-H1-9])?[.:]? ?[-–—]? ?(?=[A-Z][a-z]|$)"
    r"|(Acknowledge?ments?)[.:]?(?: [A-Z]|$)"
)
_SHORT_CAPTION = 150


def repaired(parts: list[Part]) -> list[Part]:
    whole = [replace(part, paragraphs=_set_aside(_prose_of(part.paragraphs))) for part in parts]
    return [part for part in _with_back_matter_apart(whole) if part.paragraphs or part.unread]


def _with_back_matter_apart(parts: list[Part]) -> Iterator[Part]:
    """A missed heading would leave the appendix or the thanks inside the conclusion."""
    ended: tuple[str, ...] = ()
    back_matter = ""
    for part in parts:
        if ended and part.headings[:1] == ended:
            yield replace(part, headings=(back_matter, *part.headings[1:]))
            continue
        openings = (_BACK_MATTER.match(text) for text in part.paragraphs)
        place, found = next(((n, found) for n, found in enumerate(openings) if found), (0, None))
        if found and section_of(part.headings) in ("conclusion", "discussion"):
            ended, back_matter = part.headings[:1], found[1] or found[2]
            yield replace(part, paragraphs=part.paragraphs[:place])
            yield Part((back_matter,), part.paragraphs[place:])
        else:
            yield part


def _prose_of(paragraphs: list[str]) -> list[str]:
    kept: list[str] = []
    floats: list[str] = []
    for text in [*paragraphs, ""]:
        if text and is_float(text):
            floats.append(text)
            continue
        if kept and is_unfinished(kept[-1]) and not (text and continues(kept[-1], text)):
            # The rest of the unfinished sentence may be hiding at the end of a long caption.
            kept += [one for one in floats if CAPTION.match(one) and len(one) > _SHORT_CAPTION]
        kept += [text] if text else []
        floats = []
    return kept


def _set_aside(paragraphs: list[str]) -> list[str]:
    """Moves a caption or footnote that interrupts a sentence to after the sentence's paragraph."""
    pieces = [piece for text in paragraphs for piece in _cut_around_intruder(text)]
    result: list[str] = []
    waiting: list[str] = []
    for piece in pieces:
        if result and is_unfinished(result[-1]) and _INTRUDER.match(piece):
            waiting.append(piece)
        elif _resumes(piece):
            result.append(piece)
        else:
            result += [*waiting, piece]
            waiting = []
    return result + waiting


def _cut_around_intruder(text: str) -> list[str]:
    found = _INTRUDER.search(text, 1)
    before = text[: found.start()].rstrip() if found else ""
    if not found or not is_unfinished(before) or before.endswith(("(", " in", " see", " of")):
        return [text]
    rest = text[found.start() :]
    for stop in re.finditer(r"(?<=[a-z]{4}\.) ", rest[:LONGEST_CAPTION]):
        if _resumes(rest[stop.end() :]):
            return [before, rest[: stop.start()], rest[stop.end() :]]
    is_whole = len(rest) <= LONGEST_CAPTION and not is_unfinished(rest)
    return [before, rest] if is_whole else [text]


def _resumes(paragraph: str) -> bool:
    return paragraph[:1].islower() or bool(re.match(r"\d{4}[a-z]?[;)]", paragraph))
