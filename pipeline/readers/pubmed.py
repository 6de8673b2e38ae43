"""PubMed's own XML, which holds an abstract but no body."""

from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.markup import Element, text_of
from pipeline.readers.outline import Outline


def read_pubmed(record: Element, name: str) -> Document:
    article = "MedlineCitation/Article"
    outline = Outline()
    outline.abstract([text_of(p) for p in record.iterfind(f"{article}/Abstract/AbstractText")])
    date = record.find(f"{article}/Journal/JournalIssue/PubDate")
    document = Document(
        name,
        "pubmed",
        title=text_of(record.find(f"{article}/ArticleTitle")),
        parts=outline.parts,
        venue=text_of(record.find(f"{article}/Journal/Title")),
        year=None if date is None else year_in(date.findtext("Year") or text_of(date)),
    )
    for identifier in record.iterfind("PubmedData/ArticleIdList/ArticleId[@IdType='doi']"):
        note_identifiers(document, text_of(identifier))
    return document
