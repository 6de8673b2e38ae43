"""Files that hold many papers: JSON Lines, a JSON list, and PubMed's XML and tagged exports."""

import codecs
import json
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.formats import is_paper_record
from pipeline.readers.medline import is_medline
from pipeline.readers.records import Record, parse_json, text_at

_LINES_TRIED = 20
_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*(?=\{)")
_COMMA = re.compile(r"\s*,\s*")
_ARTICLE_SET = re.compile(rb"<(?:pmc-articleset|PubmedArticleSet|OAI-PMH)\b")
_ARTICLE_TAG = re.compile(rb"<(/?)(?:article|PubmedArticle)[\s>]")
_ARTICLE_ID = re.compile(rb'(?:pub-id-type="(pmc)(?:id)?">(?:PMC)?|<PMID\b[^>]{0,40}>)(\d+)<')
# At a line's start or after a byte-order mark. In UTF-16, every other byte is a zero.
_PMID = re.compile(rb"P(?<![^\r\n\0\xbf\xfe]P)\0?M\0?I\0?D\0?-[ \0\xc2\xa0]*(\d[\d\0]*)")


@dataclass
class Piece:
    place: str
    """As a message gives it: "line 3"."""
    number: int
    span: tuple[int, int]
    """Its offset and length, in bytes."""
    name: str


def holds_papers(path: Path) -> bool:
    """Of JSON Lines: as against the rows of a table."""
    return any(is_paper_record(record) for *_, record in islice(_lines(path), _LINES_TRIED))


def papers_on_lines(path: Path) -> Iterator[Piece]:
    for number, span, record in _lines(path):
        yield Piece(f"line {number}", number, span, _name_in(record))


def papers_in_set(path: Path, start: bytes) -> list[Piece]:
    """Nothing unless there are several, as a lone paper is named after its file."""
    if _ARTICLE_SET.search(start):
        found = _articles(path)
    elif is_medline(start):
        found = _tagged_records(path, start)
    elif (opening := _LIST.match(start)) and path.stat().st_size <= limits.LARGEST_FILE:
        found = _listed(path, opening.end())
    else:
        return []
    pieces = [Piece(f"paper {n}", n, span, name) for n, (span, name) in enumerate(found, 1)]
    return pieces if len(pieces) > 1 else []


def _articles(path: Path) -> list[tuple[tuple[int, int], str]]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        tags = [(tag.start(), tag.end(), bool(tag[1])) for tag in _ARTICLE_TAG.finditer(content)]
        # An article that a broken download cut short runs to the end, and is refused by itself.
        ends = [end for _, end, _ in tags[1:]] + [len(content)]
        found = []
        for (start, _, closes), end in zip(tags, ends, strict=False):
            if not closes:
                own = _ARTICLE_ID.search(content[start : min(end, start + 20_000)])
                name = ((own[1] or b"").upper() + own[2]).decode() if own else ""
                found.append(((start, end - start), name))
        return found


def _tagged_records(path: Path, start: bytes) -> list[tuple[tuple[int, int], str]]:
    lead = start.startswith(codecs.BOM_UTF16_BE)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        tags = [(found.start() - lead, found[1]) for found in _PMID.finditer(content)]
        ends = [offset for offset, _ in tags[1:]] + [len(content)]
    return [
        ((offset, end - offset), pmid.replace(b"\0", b"").decode())
        for (offset, pmid), end in zip(tags, ends, strict=False)
    ]


def _listed(path: Path, offset: int) -> list[tuple[tuple[int, int], str]]:
    text = path.read_text("latin-1")  # One character a byte, so that places are offsets.
    decoder, found, has_papers = json.JSONDecoder(strict=False), [], False
    while True:
        try:
            end = decoder.raw_decode(text, offset)[1]
        except (ValueError, RecursionError):
            return []  # Read whole, the file is refused with the fault's line.
        record = _record(text[offset:end].encode("latin-1"))
        has_papers |= is_paper_record(record)
        found.append(((offset, end - offset), _name_in(record)))
        if not (comma := _COMMA.match(text, end)):
            return found if has_papers else []
        offset = comma.end()


def _lines(path: Path) -> Iterator[tuple[int, tuple[int, int], Record]]:
    with path.open("rb") as file:
        number = offset = 0
        while content := file.readline(limits.LARGEST_FILE + 1):
            number += 1
            is_blank = not content.strip()
            record = _record(content) if len(content) <= limits.LARGEST_FILE else {}
            while content and not content.endswith(b"\n"):  # The rest of a line that is too long.
                content = file.readline(limits.MEGABYTE)
            if not is_blank:
                yield number, (offset, file.tell() - offset), record
            offset = file.tell()


def _record(content: bytes) -> Record:
    try:
        record = parse_json(content.decode("utf-8-sig", "replace"))
    except Refusal:
        return {}
    return record if isinstance(record, dict) else {}


def _name_in(record: Record) -> str:
    name = text_at(record, "paper_id", "id", "corpusid", "corpus_id", "prefix", "name")
    return re.sub(r"\.pdf$", "", name)
