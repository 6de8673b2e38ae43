"""S2ORC as the Semantic Scholar API gives it: one text, with spans that mark its pieces."""

from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers
from pipeline.readers.outline import Outline
from pipeline.readers.records import Record, parse_json, record_at, records_at, text_at
from pipeline.readers.repairs import repaired

_HEADINGS = ("sectionheader", "section_header")


def is_s2orc_spans(record: Record) -> bool:
    return "annotations" in _body(record)


def read_s2orc_spans(record: Record, name: str) -> Document:
    body = _body(record)
    outline = Outline()
    outline.abstract([text for _, text, _ in _spans(body, "abstract")])
    pieces = [(span, kind) for kind in (*_HEADINGS, "paragraph") for span in _spans(body, kind)]
    for (_, text, number), kind in sorted(pieces):
        if kind in _HEADINGS:
            outline.heading(text, number)
        else:
            outline.paragraph(text)
    title = next((text for _, text, _ in _spans(body, "title")), text_at(record, "title"))
    document = Document(name, "s2orc", title, repaired(outline.parts), from_print=True)
    ids = record_at(record_at(record, "openaccessinfo") | record, "externalids")
    doi, arxiv, anthology = (text_at(ids, key) for key in ("doi", "arxiv", "acl"))
    note_identifiers(document, f"{doi} arXiv:{arxiv} /anthology/{anthology}")
    return document


def _body(record: Record) -> Record:
    return record_at(record, "content") or record_at(record, "body")


def _spans(body: Record, kind: str) -> list[tuple[int, str, str]]:
    """Where each starts, its text and its number. A list of spans comes as JSON in a string."""
    text, listed = text_at(body, "text"), record_at(body, "annotations").get(kind)
    found = set()
    for span in records_at({kind: parse_json(listed) if isinstance(listed, str) else listed}, kind):
        start, end = str(span.get("start")), str(span.get("end"))
        if start.isdecimal() and end.isdecimal():
            number = text_at(record_at(span, "attributes"), "n")
            found.add((int(start), text[int(start) : int(end)], number))
    return sorted(found)
