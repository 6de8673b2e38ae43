"""Which main sections a paper should have, and does not."""

import re
from collections.abc import Mapping, Sequence

from pipeline.text.sections import Outline

_ABSTRACT_ONLY = {"pubmed", "medline"}
_MAY_BE_ANY_TEXT = {"text", "markdown", "pasted"}
_RELATED_WORK = re.compile(r"(?:[\dIVX.]+ )?(?:related|previous|prior) (?:work|research)", re.I)
_METHODS = re.compile(r"(?:[\dIVX.]+ )?(?:(?:\w+ (?:and|&) )?methods|methods (?:and|&) \w+)$", re.I)
_EXPERIMENTS = re.compile(
    r"(?:[\dIVX.]+ )?(?:experiments\b|(?:experiment|evaluations?)$|evaluations? (?:and|&) "
    r"|(?:experimental|empirical) (?:set|result|evaluation|stud|analys))",
    re.I,
)


def missing_sections(
    format: str, outline: Outline, sections: Mapping[int, str], is_in_anthology: bool = False
) -> list[str]:
    """`sections` has the section of each part that holds sentences."""
    if format in _ABSTRACT_ONLY or (format in _MAY_BE_ANY_TEXT and not any(outline)):
        return []
    found = set(sections.values())
    for part, section in sections.items():
        if section in ("results", "discussion") and _names_both(outline[part]):
            found |= {"results", "discussion"}
    tops = [] if format == "jats" else [headings[0] for headings in outline if headings]
    has_related_work = any(map(_RELATED_WORK.match, tops))
    # Conference papers often report under "Experiments", and most have no discussion.
    # In a journal's layout, such a heading is more likely a part of the methods.
    is_journal = any(map(_METHODS.match, tops)) and not has_related_work
    needs_results = not is_in_anthology and (is_journal or not any(map(_EXPERIMENTS.match, tops)))
    wanted = ["abstract", "introduction", *["results"] * needs_results]
    if needs_results and not has_related_work:
        wanted.append("discussion")
    elif "discussion" not in found:
        wanted.append("conclusion")
    return [section for section in wanted if section not in found]


def _names_both(headings: Sequence[str]) -> bool:
    return any("result" in one and "discussion" in one for one in map(str.casefold, headings))


def missing_in_words(missing: Sequence[str]) -> str:
    *others, last = missing
    return f"No {', '.join(others)}{' or ' * bool(others)}{last} section was found."
