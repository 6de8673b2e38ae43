"""Which of a paper's sections a heading belongs to."""

from collections.abc import Mapping, Sequence

OTHER = "other"
KEYWORDS = {
    "abstract": "abstract",
    "introduction": "introduction",
    "result": "results",
    "discussion": "discussion",
    "conclusion": "conclusion",
    "ablation": "results",
}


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
