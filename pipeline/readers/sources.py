"""Finds the papers and sentence tables in files, folders and archives."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers import bundles, layouts, limits
from pipeline.readers.archives import Allowance, Unpacked, is_archive
from pipeline.readers.formats import is_pdf
from pipeline.readers.source import Source
from pipeline.text.cleaning import clean

_TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods"}
_HEADER_LINES = 10
_LINES_SUFFIXES = {".jsonl", ".ndjson"}
_OFFICE_SUFFIXES = {".docx", ".odt", ".pptx", ".epub"}


def find_sources(paths: Iterable[Path | str]) -> Iterator[Source]:
    """Never refuses: what cannot be used comes as a source whose `read` gives the cause.

    Sources are light and stay readable, so a list of them gives the total for progress.
    """
    for path in map(Path, paths):
        absolute = path.resolve() if ".." in path.parts else path.absolute()
        place = _Place(absolute, absolute.name, absolute)
        yield from _in_folder(place) if path.is_dir() else _in_file(place)


@dataclass
class _Place:
    path: Path
    origin: str
    apparent: Path
    """Where it would be if each archive were a folder. Papers are named from this."""
    archive: Unpacked | None = None
    depth: int = 0

    def source(self, **details: object) -> Source:
        source = Source(clean(self.origin), self.path, archive=self.archive)
        return replace(source, **details)  # type: ignore[arg-type]


def _in_folder(folder: _Place) -> Iterator[Source]:
    is_empty = True
    for path in layouts.paper_files(folder.path):
        is_empty = False
        inside = path.relative_to(folder.path)
        origin = f"{folder.origin}/{inside.as_posix()}"
        yield from _in_file(
            replace(folder, path=path, origin=origin, apparent=folder.apparent / inside)
        )
    if is_empty:
        yield folder.source(fault="it holds no papers")


def _in_file(place: _Place) -> Iterator[Source]:
    try:
        if not place.path.exists():
            raise Refusal("there is no such file or folder")
        if not place.path.is_file():
            raise Refusal("it is not a file or folder that can be read")
        yield from _by_content(place)
    except Refusal as refusal:
        yield place.source(fault=str(refusal))
    except OSError as error:
        yield place.source(fault=f"it could not be read: {error.strerror}")


def _by_content(place: _Place) -> Iterator[Source]:
    start = _start_of(place.path)
    if is_table(place.path):
        yield place.source(is_table=True)
    elif is_archive(start) and place.path.suffix.lower() not in _OFFICE_SUFFIXES:
        yield from _in_archive(place)
    elif layouts.is_nlpeer(place.apparent):
        yield place.source(name=layouts.nlpeer_name(place.apparent))
    elif _is_json_lines(place.path, start):
        yield from _in_bundle(place, bundles.papers_on_lines(place.path))
    elif pieces := bundles.papers_in_set(place.path, start):
        yield from _in_bundle(place, pieces)
    else:
        yield place.source(name=layouts.paper_name(place.apparent))


def is_table(file: Path) -> bool:
    """As against papers, or an archive of them."""
    start = _start_of(file)
    if is_pdf(start):
        return False
    if file.suffix.lower() in _TABLE_SUFFIXES:
        return True
    if is_archive(start):
        return _is_workbook(file)
    if _is_json_lines(file, start):
        return not bundles.holds_papers(file)
    return _has_table_header(start)


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(4096)


def _is_workbook(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False


def _has_table_header(start: bytes) -> bool:
    """Spreadsheets save tab-separated tables as .txt, perhaps under a title."""
    for line in start.replace(b"\x00", b"").lower().splitlines()[:_HEADER_LINES]:
        cells = {cell.strip(b'\xef\xbb\xbf\xff\xfe" ') for cell in re.split(rb"[,;\t]", line)}
        if {b"paper", b"text"} <= cells:
            return True
    return False


def _is_json_lines(path: Path, start: bytes) -> bool:
    if path.suffix.lower() in _LINES_SUFFIXES:
        return True
    if not re.match(rb'(?:\xef\xbb\xbf)?\{ ?"', start):
        return False
    with path.open("rb") as file:
        first = file.readline(limits.LARGEST_FILE)
        return first.rstrip().endswith(b"}") and file.read(100).lstrip().startswith(b"{")


def _in_bundle(place: _Place, pieces: Iterable[bundles.Piece]) -> Iterator[Source]:
    stem = layouts.paper_name(place.apparent)
    for piece in pieces:
        yield place.source(
            origin=f"{clean(place.origin)}, {piece.place}",
            name=piece.name or f"{stem}-{piece.number}",
            span=piece.span,
        )


def _in_archive(place: _Place) -> Iterator[Source]:
    if place.depth >= limits.DEEPEST_ARCHIVE:
        raise Refusal(f"archives are nested more than {limits.DEEPEST_ARCHIVE} deep")
    allowance = place.archive.allowance if place.archive else Allowance(place.path)
    archive = Unpacked(place.path, allowance)
    for member, cause in archive.refused:
        yield place.source(origin=clean(f"{place.origin}/{member}"), fault=cause)
    stem = re.sub(r"(?:\.(?:zip|tar|tgz|gz|bz2|xz))+$", "", place.path.name, flags=re.I)
    apparent = place.apparent.parent / stem
    yield from _in_folder(_Place(archive.folder, place.origin, apparent, archive, place.depth + 1))
