"""Which main sections a paper should have, and does not."""

import re
from collections.abc import Mapping, Sequence

from pipeline.text.sections import Outline

_ABSTRACT_ONLY = {"pubmed", "medline"}
_MAY_BE_ANY_TEXT = {"text", "markdown", "pasted"}
_RELATED_WORK = re.compile(r"(?:[\dIVX.]+ )?(?:related|previous|prior) (?:work|research)", re.I)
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
    # Conference papers often report under "Experiments", and most have no discussion.
    tops = [] if format == "jats" else [headings[0] for headings in outline if headings]
    needs_results = not is_in_anthology and not any(map(_EXPERIMENTS.match, tops))
    wanted = ["abstract", "introduction", *["results"] * needs_results]
    if needs_results and not any(map(_RELATED_WORK.match, tops)):
        wanted.append("discussion")
    elif "discussion" not in found:
        wanted.append("conclusion")
    return [section for section in wanted if section not in found]


def _names_both(headings: Sequence[str]) -> bool:
    return any("result" in one and "discussion" in one for one in map(str.casefold, headings))


def missing_in_words(missing: Sequence[str]) -> str:
    *others, last = missing
    return f"No {', '.join(others)}{' or ' * bool(others)}{last} section was found."
