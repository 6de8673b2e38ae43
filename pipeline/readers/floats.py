"""Recognises captions and table rows that a PDF parser took for paragraphs."""

import re
from dataclasses import replace

from pipeline.readers.document import Part
from pipeline.text.mending import continues, is_unfinished

CAPTION = re.compile(
    r"(?:Supplementary )?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Algorithm|Listing) ?"
    r"(?:[A-Z]?\.?\d{1,3}[a-z]?|[IVX]{1,5})(?: ?[:|]|\. (?=[A-Z(])|\.?$)"
)
_NUMERAL = re.compile(r"[-+−±(\[]*\d[\d.,/±]*[%)\]*†kKM]*|[-–±|]")
_INTRUDER = re.compile(r"(?:Figure|Table) \d{1,2}: [A-Z(]|[*∗†‡§] ?[A-Z][a-z]+ ")
_SHORT_CAPTION = 150
_LONGEST_CAPTION = 600


def is_float(text: str) -> bool:
    text = text.strip()
    if text.startswith("data:image/") or re.fullmatch(r"[A-Za-z0-9+/=]{200,}", text):
        return True
    # A parser often runs a long caption on into the prose after it, which must not be lost.
    if CAPTION.match(text):
        return len(text) <= _LONGEST_CAPTION
    if text.endswith((".", ",", ":")):
        return False
    words = text.split()
    numerals = sum(1 for word in words if _NUMERAL.fullmatch(word))
    return numerals > 2 and 2 * numerals >= len(words)


def without_floats(parts: list[Part]) -> list[Part]:
    mended = (replace(part, paragraphs=_set_aside(_prose_of(part.paragraphs))) for part in parts)
    return [part for part in mended if part.paragraphs or part.unread]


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
    result: list[str] = []
    waiting: list[str] = []
    for text, following in zip(paragraphs, [*paragraphs[1:], ""], strict=False):
        found = _INTRUDER.search(text, max(1, len(text) - _LONGEST_CAPTION))
        before = text[: found.start()].rstrip() if found else ""
        if before and is_unfinished(before) and not is_unfinished(text) and _resumes(following):
            result.append(before)
            waiting.append(text[len(before) :].lstrip())
        else:
            result += [text, *waiting]
            waiting = []
    return result


def _resumes(paragraph: str) -> bool:
    return paragraph[:1].islower() or bool(re.match(r"\d{4}[a-z]?[;)]", paragraph))
