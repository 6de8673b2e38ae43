"""Undoes what the printed page did to a paper's paragraphs. No word is dropped or moved."""

import re

_ENDED = re.compile(r"[.!?][\"'”’)\]]*(?: ?\d{1,2}|\[\d[\d,–-]{0,8}\])?$")
_LOOSE_SPACE = re.compile(r" (?:(?<=[(\[] )|(?=[)\]]|[,;](?: |$))|(?<=[\w)\]] )(?=\.(?: [A-Z]|$)))")
_STANDS_APART = re.compile(r"[•*∗†‡§]|(?:Figure|Table) \d+:")
_OPENING_CITATION = re.compile(
    r"\[\d[\d,;–\- ]{0,40}\](?! ?[A-Z])|[(\[][^()\[\]]{0,200}\b(?:19|20)\d\d[a-z]?[)\]](?! ?[A-Z])"
)
_OPEN_BRACKET = re.compile(r"[(\[][^()\[\]]{0,200}$")
_CITATION_END = re.compile(r"[^()\[\]]{0,200}\d[a-z]?[)\]]")
_RUN_ON_CITATION = re.compile(r";(?:(?<=\d{4};)|(?<=\d{4}[a-z];))(?=[^\W\d])")


def is_unfinished(paragraph: str) -> bool:
    return not _ENDED.search(paragraph[-12:]) and not paragraph.endswith(":")


def join_cut_paragraphs(paragraphs: list[str]) -> list[str]:
    """Rejoins a sentence that a table, figure or page break cut in two."""
    groups: list[list[str]] = []
    for paragraph in paragraphs:
        if groups and continues(groups[-1][-1], paragraph):
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return [" ".join(group) for group in groups]


def continues(before: str, paragraph: str) -> bool:
    if not any(map(str.isalpha, paragraph)):
        return True
    if _is_cut_at_citation(before, paragraph):
        return True
    if not is_unfinished(before):
        return False
    dangles = before.endswith((",", "-", " the", " of", " and", " a", " in", " with", " by", " to"))
    return (
        paragraph[0].islower()
        or paragraph[0] in ",.;)"
        or (dangles and not _STANDS_APART.match(paragraph))
    )


def _is_cut_at_citation(before: str, paragraph: str) -> bool:
    if not is_unfinished(before) and not before.endswith((" al.", "e.g.", "cf.")):
        return False
    is_inside = _OPEN_BRACKET.search(before[-201:]) and _CITATION_END.match(paragraph)
    is_cut = is_inside or _OPENING_CITATION.match(paragraph)
    return bool(is_cut) and not _STANDS_APART.match(paragraph)


def tidy_spacing(text: str) -> str:
    """Parsers leave spaces inside brackets and before commas, and none between citations."""
    return _RUN_ON_CITATION.sub("; ", _LOOSE_SPACE.sub("", text))
