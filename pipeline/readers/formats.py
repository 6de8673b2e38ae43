"""Tells a paper's format by its content, and hands it to that format's reader."""

import re

from nlpgen_site.encodings import decode
from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.anthology import read_anthology
from pipeline.readers.document import Document
from pipeline.readers.itg import read_itg
from pipeline.readers.jats import read_jats
from pipeline.readers.markdown import read_markdown
from pipeline.readers.markup import Element, parse_xml
from pipeline.readers.medline import is_medline, read_medline
from pipeline.readers.plain import read_plain
from pipeline.readers.pubmed import read_pubmed
from pipeline.readers.records import Record, parse_json
from pipeline.readers.s2orc import is_s2orc, is_science_parse, read_s2orc, read_science_parse
from pipeline.readers.s2orc_spans import is_s2orc_spans, read_s2orc_spans
from pipeline.readers.tei import read_tei

_XML = re.compile(
    r"\s*(?:<!--.*?-->\s*)*+<(?:\?xml|!DOCTYPE|(?:\w+:)?TEI|article|pmc-|Paper|Pubmed)", re.S
)
_HTML = re.compile(r"\s*<(?:!doctype html|html)", re.I)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\["\]])')
_MARKDOWN = re.compile(r"(?:\A|\n\n)# +[A-Z\d]|^#{2,6} +\S|\A---\n\w+:", re.M)
_EMBEDDED_IMAGE = re.compile(r"data:image/[\w+]{1,20};base64,[A-Za-z0-9+/=]*")
_BINARY = re.compile("[\x00-\x08\x0e-\x1a]")
_PROMISED = {".pdf": "a PDF", ".xml": "XML", ".nxml": "XML", ".tei": "XML", ".json": "JSON"}


def is_pdf(content: bytes) -> bool:
    return bool(re.search(rb"(?:\A\W*|[\r\n])%PDF-\d", content[:1024]))


def is_paper_record(record: object) -> bool:
    return isinstance(record, dict) and (
        "nodes" in record or is_s2orc(record) or is_s2orc_spans(record) or is_science_parse(record)
    )


def read_paper(content: bytes, name: str, suffix: str) -> Document:
    """`suffix` only settles what content cannot: text against Markdown, and a broken download."""
    if not content.strip():
        raise Refusal("the file is empty")
    if is_pdf(content):
        from pipeline.readers.pdf.reading import read_pdf

        return read_pdf(content, name)
    limits.check_size(len(content), limits.LARGEST_FILE)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise Refusal("it is an office document; save it as PDF or plain text")
    start = content[:2000].replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    if _HTML.match(start):
        raise Refusal("it is a web page, not a paper; was the download blocked?")
    if _XML.match(start) or (start.lstrip().startswith("<") and _PROMISED.get(suffix) == "XML"):
        return _read_xml(parse_xml(content, name=name), name)
    try:
        text = decode(content, name=name)
    except Refusal as refusal:
        raise Refusal(f"it is neither a PDF nor text that can be read. {refusal}") from None
    if is_medline(content[:4096]):
        return read_medline(text, name)
    if _JSON.match(start):
        return _read_record(parse_json(text), name)
    if suffix in _PROMISED:
        raise Refusal(f"it is named {suffix}, but its content is not {_PROMISED[suffix]}")
    if len(_BINARY.findall(text[:5000])) > max(5, len(text[:5000]) / 50):
        raise Refusal("it is neither a PDF nor text")
    if re.search(r"^\\documentclass\b", text, re.M):
        raise Refusal("it is LaTeX source; import the PDF")
    text = _EMBEDDED_IMAGE.sub("", text)
    limits.check_length(len(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if suffix in (".md", ".markdown") or _MARKDOWN.search(text):
        return read_markdown(text, name)
    return read_plain(text, name)


def _read_xml(root: Element, name: str) -> Document:
    if root.tag == "TEI":
        return read_tei(root, name)
    if root.tag == "Paper":
        return read_anthology(root, name)
    if root.tag == "article":
        return read_jats(root, name)
    # PubMed's services wrap the article.
    articles = [*root.findall(".//article[front]"), *root.iter("PubmedArticle")]
    if len(articles) == 1:
        return (read_jats if articles[0].tag == "article" else read_pubmed)(articles[0], name)
    if articles:
        raise Refusal(f"it holds {len(articles)} articles; save each as a file of its own")
    raise Refusal(f"its XML (<{root.tag}>) is not TEI, JATS, PubMed or ACL Anthology XML")


def _read_record(record: Record | list[Record], name: str) -> Document:
    if isinstance(record, list) and len(record) == 1:
        record = record[0]
    if not isinstance(record, dict) or not is_paper_record(record):
        raise Refusal("its JSON is not one paper in ITG, S2ORC or Science Parse form")
    if "nodes" in record:
        return read_itg(record, name)
    if is_s2orc_spans(record):
        return read_s2orc_spans(record, name)
    return read_s2orc(record, name) if is_s2orc(record) else read_science_parse(record, name)
