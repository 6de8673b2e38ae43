"""Semantic Scholar's formats: S2ORC in its several releases, and Science Parse."""

from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.outline import Outline, is_reference_heading
from pipeline.readers.records import Record, record_at, records_at, text_at
from pipeline.readers.repairs import repaired

_PARSES = ("pdf_parse", "grobid_parse", "latex_parse", "jats_parse")


def is_s2orc(record: Record) -> bool:
    return any(key in record for key in ("body_text", *_PARSES))


def is_science_parse(record: Record) -> bool:
    paper = record_at(record, "metadata") | record
    return "abstractText" in paper or any("text" in s for s in records_at(paper, "sections"))


def read_s2orc(record: Record, name: str) -> Document:
    parses = [*(record_at(record, key) for key in _PARSES), record]
    parse = next((parse for parse in parses if parse.get("body_text")), record)
    meta = record_at(record, "metadata") | {key: value for key, value in record.items() if value}
    outline = Outline()
    abstracts = [records_at(one, "abstract") for one in (parse, *parses)]
    abstract = [text_at(paragraph, "text") for paragraph in next(filter(None, abstracts), [])]
    outline.abstract(abstract or [text_at(meta, "abstract")])
    current = ("", "")
    for paragraph in records_at(parse, "body_text"):
        heading = (text_at(paragraph, "section"), text_at(paragraph, "sec_num"))
        if heading != current:
            current = heading
            if not any(heading):
                outline.close()
            elif "::" in heading[0]:  # Parses of LaTeX and JATS give the whole path.
                for depth, text in enumerate(heading[0].split("::"), 1):
                    outline.heading_at(depth, text.strip(": "))
            else:
                outline.heading(*heading)
        text = text_at(paragraph, "text")
        if text != "EQUATION":
            outline.paragraph(text)
    return _document(name, "s2orc", meta, outline)


def read_science_parse(record: Record, name: str) -> Document:
    paper = record | record_at(record, "metadata")
    outline = Outline()
    outline.abstract([abstract := text_at(paper, "abstractText")])
    sections = records_at(paper, "sections")
    for section in sections:
        heading, text = text_at(section, "heading"), text_at(section, "text")
        # The text before the first heading is the title page, which repeats the abstract.
        is_title_page = section is sections[0] and not heading and abstract and len(sections) > 1
        if is_title_page or is_reference_heading(heading):
            continue
        outline.heading(heading)
        for line in text.splitlines():
            outline.paragraph(line)
    return _document(name, "science-parse", paper, outline)


def _document(name: str, format: str, meta: Record, outline: Outline) -> Document:
    document = Document(
        name,
        format,
        title=text_at(meta, "title"),
        parts=repaired(outline.parts),
        venue=text_at(meta, "venue", "journal"),
        year=year_in(text_at(meta, "year")),
        from_print=True,
    )
    ids = record_at(meta, "identifiers") | meta
    doi, arxiv, anthology = (text_at(ids, key) for key in ("doi", "arxiv_id", "acl_id"))
    note_identifiers(document, f"{doi} arXiv:{arxiv} /anthology/{anthology}")
    return document
