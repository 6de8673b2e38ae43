"""Words by which journals mark the parts of a paper."""

import re
from functools import lru_cache

from pipeline.readers.outline import is_main_heading, is_usual_heading, split_number

_METHODS = re.compile(
    r"(?:(?:[\w★+]+,? ?){1,3}(?:and|&) |(?:online|star|experimental|research)\W{1,3})?"
    r"(?:methods?|methodology)(?: summary| details| and \w+)?"
    r"|experimental(?: procedures?| section| details)?",
    re.I,
)
_BACK_MATTER = re.compile(
    r"(?:acknowledge?ments?|appendi(?:x|ces)|author(?:s|s?['’]s?)? (?:contrib|info|details)\w*"
    r"|(?:supporting|supplementa\w+|additional|article) (?:information|materials?|data|files?)"
    r"|credit author\w+|declarations?(?= of|$)|disclosures?(?= of| statement|$)|abbreviations"
    r"|(?:data|code)[\w, ]{0,30} (?:availability|accessibility)|availability of (?:data|code)"
    r"|(?:competing|conflicts? of)(?: financial)? interests?|funding(?= \w+$|$)|contributors"
    r"|publisher['’]s note|consent for publication|orcid|figure (?:legends|captions)|footnotes)\b",
    re.I,
)
_LABELS = {
    "opening": r"background|introduction|context|importance|objectives?|aims?|purpose|rationale"
    r"|motivation|(?:research )?questions?|hypothes[ie]s",
    "middle": r"(?:\w+ ){0,2}(?:methods?|methodology|design|results?|findings|measures?)|settings?"
    r"|participants|patients|subjects|materials?|interventions?|exposures?|measurements|outcomes?"
    r"|main outcomes?|data \w+|study selection|case \w+|main (?:body|text)|approach|limitations",
    "closing": r"(?:\w+ )?conclusions?|interpretation|discussion|significance|implications"
    r"|perspectives?",
    "trailing": r"(?:\w+ ){0,3}registration(?: number)?|funding|availability|level of evidence"
    r"|clinical relevance",
}
_LABEL = re.compile(
    "(?:{})(?:(?: and| &|,| ?/| of) ?[\\w ,]{{3,35}})?".format(
        "|".join(f"(?P<{place}>{words})" for place, words in _LABELS.items())
    ),
    re.I,
)
WORD_COUNT = r" ?\([^()]{0,12}\d[^()]{0,12}\)"
"""Authors note it after a manuscript's headings."""
KEYWORDS = re.compile(
    rf"(?:additional )?(?:key ?words?|index terms)(?: and phrases|{WORD_COUNT})?"
    r"(?: ?[:.—–-]| (?-i:[A-Z])|$)|ccs concepts|categories and subject descriptors|pacs[ :]"
    r"|(?-i:General Terms)",
    re.I,
)
IMPRINT = re.compile(
    rf"{KEYWORDS.pattern}|acm reference|©|copyright ?[©(\d]|doi:|\(?continued (?:on|from)"
    r"|\(?(?:received|accepted):? (?:\d|\w+\.? \d)",
    re.I,
)
"""Opens a line that stands among the prose, but is none."""


def words_of(heading: str) -> str:
    return split_number(heading)[1].rstrip(".:—–- ")


def is_methods_heading(text: str) -> bool:
    return bool(_METHODS.fullmatch(words_of(text)))


def is_section_heading(text: str) -> bool:
    """Of one of the paper's main sections."""
    return is_main_heading(text) or is_methods_heading(text)


def is_back_matter(text: str) -> bool:
    return bool(_BACK_MATTER.match(words_of(text))) and len(text.split()) <= 7


@lru_cache(maxsize=10_000)
def is_known_heading(text: str) -> bool:
    return is_usual_heading(text) or is_methods_heading(text) or is_back_matter(text)


def place_in_abstract(label: str) -> str:
    """Where a structured abstract has this label: opening, middle, closing, trailing, or ""."""
    found = _LABEL.fullmatch(label.rstrip(".:—–- "))
    return (found.lastgroup or "") if found else ""
