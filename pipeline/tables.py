"""Writing tables in which no user's text can run as a spreadsheet formula."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import guarded

Rows = Iterable[Sequence[object]]
LONGEST_WORKBOOK_CELL = 32_767


def write_csv(target: Path | str | IO[str], header: Sequence[str], rows: Rows) -> None:
    """None is an empty cell. A file appears, or replaces an older one, only once it is whole."""
    if not isinstance(target, Path | str):
        for block in _csv_blocks(header, rows):
            target.write(block)
        return
    path = Path(target)
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file to write.")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        _write_file(path, header, rows)  # Such as /dev/stdout, which must not be replaced.
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        _write_file(unfinished, header, rows)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def csv_response(filename: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    # A download is opened in Excel, which takes it for UTF-8 only after a byte order mark.
    blocks = chain(["\ufeff"], _csv_blocks(header, rows))
    response = StreamingHttpResponse(blocks, content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    return response


def text_cell(sheet: Any, value: object) -> Any:
    """An openpyxl cell, for `sheet.append`, that holds `value` as text and nothing else."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    text = ILLEGAL_CHARACTERS_RE.sub(" ", "" if value is None else str(value))
    text = text.replace("\ufffe", " ").replace("\uffff", " ")
    if len(text) > LONGEST_WORKBOOK_CELL:
        text = text[: LONGEST_WORKBOOK_CELL - 1] + "…"
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    if guarded(text) != text:
        cell.quotePrefix = True  # It stays text even after someone edits it.
    return cell


def _write_file(path: Path, header: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, header, rows)


def _csv_blocks(header: Sequence[str], rows: Rows) -> Iterator[str]:
    for chunk in chunked(chain([header], rows), 500):
        block = io.StringIO()
        csv.writer(block).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in chunk
        )
        yield block.getvalue()
