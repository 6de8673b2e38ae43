"""PubMed's tagged export (.txt or .nbib), which holds abstracts but no bodies."""

import re
from collections import defaultdict

from nlpgen_site.errors import Refusal
from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.outline import Outline

# A few lines may stand above the first record, as in an export that came by e-mail.
_OPENING = re.compile(
    r"(?:\s*+[^\r\n]++){0,5}?\s*+PMID-[ \xc2\xa0]*\d+\s*[\r\n] *[A-Z]{2,4}(?![A-Za-z])"
)
_FIELD = re.compile(r"([A-Z]{2,4})\s{0,2}[-–—](?:\s|$)(.*)")
_LABEL = re.compile(
    r"(?:^|(?<=[.?!)] ))(?:AIMS?|GOALS?|CASES?|DATA|[A-Z][A-Z ,/&'()-]{4,60}[A-Z)]): "
)


def is_medline(start: bytes) -> bool:
    text = start.replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    return bool(_OPENING.match(text))


def read_medline(text: str, name: str) -> Document:
    fields = _fields(text)
    if len(fields["PMID"]) > 1:
        raise Refusal(f"its {len(fields['PMID']):,} records could not be parted; save it as UTF-8")

    def first(*tags: str) -> str:
        return next((value for tag in tags for value in fields[tag]), "")

    outline = Outline()
    outline.abstract([part for abstract in fields["AB"] for part in _without_labels(abstract)])
    document = Document(
        name,
        "medline",
        title=first("TI", "BTI"),
        parts=outline.parts,
        venue=first("JT", "TA"),
        year=year_in(first("DP")),
    )
    for identifier in fields["LID"] + fields["AID"]:
        if identifier.endswith("[doi]"):
            note_identifiers(document, identifier)
    return document


def _fields(text: str) -> dict[str, list[str]]:
    """A line without a tag goes on with the field above it."""
    found: list[tuple[str, list[str]]] = []
    for line in text.splitlines():
        if field := _FIELD.match(line):
            found.append((field[1], [field[2]]))
        elif found:
            found[-1][1].append(line)
    fields = defaultdict(list)
    for tag, lines in found:
        fields[tag].append(" ".join(" ".join(lines).split()))
    return fields


def _without_labels(abstract: str) -> list[str]:
    """A structured abstract's parts, as PubMed's XML gives them. One label alone may be a word."""
    parts = _LABEL.split(abstract)
    return parts if len(parts) > 2 else [abstract]
