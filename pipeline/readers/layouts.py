"""What a file's name and place say: the paper's name, its versions, and what to pass over."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from nlpgen_site.encodings import decode
from nlpgen_site.errors import Refusal
from pipeline.readers import limits
from pipeline.readers.document import Document
from pipeline.readers.identifiers import note_identifiers, year_in
from pipeline.readers.records import Record, parse_json, text_at

NLPEER_FILE = "paper.itg.json"

_EXTENSIONS = re.compile(
    r"(?:\.(?:pdf|xml|nxml|tei|grobid|fulltext|jats|itg|s2orc|json|jsonl|ndjson|md|markdown|txt"
    r"|text|nbib))+$",
    re.I,
)
_VERSION_FOLDER = re.compile(r"v(\d+)")
_VERSION_FILE = re.compile(r"v(\d+)(?:\.itg)?\.json")
_IRRELEVANT = re.compile(
    r"^(?:\.|~\$|__MACOSX$|__pycache__$|Thumbs\.db$|desktop\.ini$"
    r"|(?:readme|licen[cs]e|copying|changelog)(?:\.\w+)?$|(?:reviews?|comments|meta)\.json$)"
    r"|\.(?:png|jpe?g|gif|tiff?|svg|eps|bmp|webp|ico|mp[34]|mov|avi|wav|css|js|py|sh|bib|bst|sty"
    r"|cls|aux|log|dtd|xsd|ya?ml|toml|ini)$",
    re.I,
)
# Versions without a graph are read from the first of these that they have.
_NLPEER_FILES = (NLPEER_FILE, "paper.tei", "paper.tei.xml", "paper.xml", "paper.pdf")


def paper_name(file: Path) -> str:
    file = file.absolute()
    if _VERSION_FILE.fullmatch(file.name):
        return file.parent.name
    return _EXTENSIONS.sub("", file.name) or file.name


def is_nlpeer(file: Path) -> bool:
    return file.name in _NLPEER_FILES and bool(_VERSION_FOLDER.fullmatch(file.parent.name))


def nlpeer_name(file: Path) -> str:
    """`<subset>/<paper folder>`, where a `data` folder may stand between the two."""
    paper = file.parents[1]
    subset = next((folder.name for folder in paper.parents if folder.name != "data"), "")
    return f"{subset}/{paper.name}" if subset else paper.name


def paper_files(folder: Path) -> Iterator[Path]:
    """The files to read under a folder, in order, with one version of each paper.

    A folder that cannot be listed is given too, so that it is refused by name.
    """
    seen, waiting = set(), [folder]
    while waiting:
        current = waiting.pop()
        if (real := os.path.realpath(current)) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(e for e in current.iterdir() if not _IRRELEVANT.search(e.name))
        except OSError:
            yield current
            continue
        versions = _in_version_order(entries, _VERSION_FOLDER)
        candidates = (version / name for name in _NLPEER_FILES for version in versions)
        if paper := next((file for file in candidates if file.is_file()), None):
            yield paper
        elif (current / NLPEER_FILE).is_file():
            yield current / NLPEER_FILE
        else:
            later = _in_version_order(entries, _VERSION_FILE)[1:]
            yield from (entry for entry in entries if not entry.is_dir() and entry not in later)
            waiting += [entry for entry in reversed(entries) if entry.is_dir()]


def _in_version_order(entries: list[Path], pattern: re.Pattern[str]) -> list[Path]:
    numbered = ((pattern.fullmatch(entry.name), entry) for entry in entries)
    return [entry for _, entry in sorted((int(n[1]), entry) for n, entry in numbered if n)]


def add_nlpeer_metadata(document: Document, file: Path) -> None:
    paper = file.parents[1]
    own = _metadata(file.parent)
    shared = _metadata(paper)
    document.title = text_at(own, "title") or document.title
    document.venue = text_at(shared, "venue", "cycle") or text_at(own, "venue", "cycle")
    document.licence = text_at(own, "license") or text_at(shared, "license") or document.licence
    document.year = year_in(text_at(shared | own, "year")) or document.year
    for version in _in_version_order(list(paper.iterdir()), _VERSION_FOLDER):
        meta = _metadata(version)
        note_identifiers(document, f"{text_at(meta, 'doi')} {text_at(meta, 'url')}")


def _metadata(folder: Path) -> Record:
    """Metadata is optional, so a broken file does not cost the paper."""
    file = folder / "meta.json"
    try:
        limits.check_size(file.stat().st_size, limits.LARGEST_FILE)
        meta = parse_json(decode(file.read_bytes(), name=f"{folder.name}/{file.name}"))
    except (OSError, Refusal):
        return {}
    return meta if isinstance(meta, dict) else {}
