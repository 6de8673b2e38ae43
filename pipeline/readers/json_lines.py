"""JSON Lines with a paper on each line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.formats import is_paper_record
from pipeline.readers.records import Record, parse_json, text_at

_LINES_TRIED = 20


@dataclass
class Line:
    number: int
    offset: int
    length: int
    record: Record
    """Empty if the line is not a JSON object."""

    @property
    def paper_name(self) -> str:
        name = text_at(self.record, "paper_id", "id", "corpusid", "corpus_id", "prefix", "name")
        return re.sub(r"\.pdf$", "", name)


def lines_of(path: Path) -> Iterator[Line]:
    with path.open("rb") as file:
        number = offset = 0
        while content := file.readline(limits.LARGEST_FILE + 1):
            number += 1
            is_blank = not content.strip()
            record = _record(content) if len(content) <= limits.LARGEST_FILE else {}
            while content and not content.endswith(b"\n"):  # The rest of a line that is too long.
                content = file.readline(limits.MEGABYTE)
            if not is_blank:
                yield Line(number, offset, file.tell() - offset, record)
            offset = file.tell()


def holds_papers(path: Path) -> bool:
    """As against the rows of a table."""
    return any(is_paper_record(line.record) for line in islice(lines_of(path), _LINES_TRIED))


def _record(content: bytes) -> Record:
    try:
        record = parse_json(content.decode("utf-8-sig", "replace"))
    except Refusal:
        return {}
    return record if isinstance(record, dict) else {}
