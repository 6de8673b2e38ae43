"""Opens an audited set, zipped or unpacked, and checks its files against their hashes."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar
from zipfile import BadZipFile, ZipFile

from pydantic import TypeAdapter, ValidationError

from annotation.exports import layout
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress

LARGEST_DOCUMENT = 50_000_000
Parsed = TypeVar("Parsed")


class Files:
    """By their names in the manifest."""

    def __init__(self, path: Path, archive: ZipFile | None) -> None:
        self._path, self._archive = path, archive
        if archive:
            listed = [name for name in archive.namelist() if not name.endswith("/")]
        else:
            listed = [f.relative_to(path).as_posix() for f in path.rglob("*") if f.is_file()]
        listed = [name for name in listed if not _is_litter(name)]
        manifests = [name for name in listed if PurePosixPath(name).name == layout.MANIFEST]
        if not manifests:
            raise Refusal(f"{path} is not an audited set: it has no {layout.MANIFEST}.")
        # Zipping the unpacked folder again puts everything one level down.
        self._root = min(manifests, key=len).removesuffix(layout.MANIFEST)
        self.names = Counter(name.removeprefix(self._root) for name in listed)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.names:
            raise Refusal(f"{name} is missing.")
        inside = self._root + name
        try:
            with (
                self._archive.open(inside)
                if self._archive
                else (self._path / inside).open("rb") as file
            ):
                yield file
        except (BadZipFile, zlib.error, LZMAError, EOFError, KeyError, RuntimeError):
            raise Refusal(f"{name} cannot be unpacked: it is damaged, or has a password.") from None

    def text(self, name: str) -> str:
        with self.open(name) as file:
            content = file.read(LARGEST_DOCUMENT + 1)
        if len(content) > LARGEST_DOCUMENT:
            raise Refusal(f"{name} is too large to be the file that was exported.")
        return content.decode(errors="replace")

    def parsed(self, name: str, shape: type[Parsed]) -> Parsed:
        try:
            return TypeAdapter(shape).validate_json(self.text(name))
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
            raise Refusal(f"{name} cannot be read: {cause}.") from None


@contextmanager
def opened(path: Path) -> Iterator[Files]:
    if path.is_dir():
        yield Files(path, None)
        return
    try:
        archive = ZipFile(path)
    except (BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise Refusal(f"{path} is not a zip file, or was cut short.") from None
    with archive:
        yield Files(path, archive)


def manifest_of(files: Files) -> layout.Manifest:
    found = files.parsed(layout.MANIFEST, dict).get("format")
    if isinstance(found, int) and found > layout.FORMAT:
        raise Refusal(
            f"This audited set has format {found}, and this NLPGen reads up to {layout.FORMAT}. "
            "Upgrade NLPGen."
        )
    return files.parsed(layout.MANIFEST, layout.Manifest)


def hash_differences(files: Files, manifest: layout.Manifest, progress: Progress) -> Iterator[str]:
    for name, count in files.names.items():
        if name not in manifest.sha256 and name != layout.MANIFEST:
            yield f"{name} is not in {layout.MANIFEST}: it was added after the export."
        elif count > 1:
            yield f"{name} is in the zip {count} times."
    for done, (name, expected) in enumerate(manifest.sha256.items()):
        progress(done, len(manifest.sha256), f"Hashing {name}")
        try:
            with files.open(name) as file:
                digest = hashlib.file_digest(file, "sha256")  # type: ignore[call-overload]
        except Refusal as refusal:
            yield str(refusal)
            continue
        if digest.hexdigest() != expected:
            yield f"{name} has changed: its SHA-256 is not the one in {layout.MANIFEST}."


def _is_litter(name: str) -> bool:
    return name.startswith("__MACOSX/") or name.endswith(".DS_Store")
