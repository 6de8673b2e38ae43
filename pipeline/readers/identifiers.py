"""Finds a paper's DOI, arXiv id, ACL Anthology id and year in its metadata or its name."""

import re

from pipeline.readers.document import Document

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
_ARXIV = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?"
_ANTHOLOGY = r"([A-Za-z]\d\d-\d{4}|(?:19|20)\d\d\.[a-z0-9]+-[a-z0-9]+\.\d+)"
_ANTHOLOGY_ADDRESS = rf"(?:aclanthology\.org/|/anthology/(?:\w/\w+/)?|10\.18653/v1/){_ANTHOLOGY}"


def year_in(text: object) -> int | None:
    found = re.search(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)", str(text))
    return int(found[0]) if found else None


def note_identifiers(document: Document, text: str) -> None:
    """Fills the ids that are still empty from text that speaks of this paper alone."""
    if not document.doi and (found := _DOI.search(text)):
        document.doi = found[0].rstrip(".,;")
    if not document.arxiv_id and (found := re.search(rf"(?i:arxiv)\D{{1,12}}?{_ARXIV}", text)):
        document.arxiv_id = found[1]
    if not document.anthology_id and (found := re.search(_ANTHOLOGY_ADDRESS, text)):
        document.anthology_id = _anthology_form(found[1])


def note_name(document: Document) -> None:
    """Downloads from arXiv and the Anthology are named by their ids."""
    if not document.arxiv_id and (found := re.fullmatch(_ARXIV, document.name)):
        document.arxiv_id = found[1]
    if not document.anthology_id and re.fullmatch(_ANTHOLOGY, document.name):
        document.anthology_id = _anthology_form(document.name)


def _anthology_form(identifier: str) -> str:
    return identifier[0].upper() + identifier[1:]
