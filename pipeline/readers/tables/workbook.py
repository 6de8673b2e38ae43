"""The sheets of an .xlsx file."""

import re
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl

from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.tables.cells import Record
from pipeline.readers.tables.grid import Grid

_PADDED = re.compile(r"(0+)(?:\.(0+))?")

warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def workbook_grids(path: Path, name: str) -> list[Grid]:
    with _opened(path, name) as workbook:
        titles = [sheet.title for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    return [Grid(partial(_records, path, name, title), sheet=title) for title in titles]


@contextmanager
def _opened(path: Path, name: str) -> Iterator[openpyxl.Workbook]:
    largest = min(limits.largest_expansion(path.stat().st_size), limits.LARGEST_WORKBOOK)
    # Given a stream, openpyxl does not mind what the file is called.
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if "content.xml" in archive.namelist():
                    raise Refusal(f"{name} is an OpenDocument file. Save it as .xlsx or CSV.")
                if sum(member.file_size for member in archive.infolist()) > largest:
                    megabytes = largest // limits.MEGABYTE
                    raise Refusal(f"{name} unpacks to more than {megabytes:,} MB. Save it as CSV.")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as workbook:
                yield workbook
        except Refusal:
            raise
        except Exception as error:  # A damaged file can fail in any of openpyxl's parsers.
            raise Refusal(
                f"{name} is damaged, or is not an .xlsx workbook. Save it again as .xlsx or CSV."
            ) from error


def _records(path: Path, name: str, title: str, is_glance: bool) -> Generator[Record, None, None]:
    with _opened(path, name) as workbook:
        sheet: Any = workbook[title]
        sheet.reset_dimensions()  # Some programs record a sheet's size wrongly.
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n")
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) in (int, float):
        return _number(value, cell.number_format or "")
    return str(value)


def _number(value: float, number_format: str) -> str:
    """As the sheet shows it where that loses nothing, so that 007 and 2020.10 keep their zeros."""
    if padded := _PADDED.fullmatch(number_format):
        shown = f"{value:0{len(number_format)}.{len(padded[2] or '')}f}"
        if float(shown) == value:
            return shown
    return str(value).removesuffix(".0")
