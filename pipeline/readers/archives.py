"""Unpacks .zip, .tar and gzip files into a folder of their own, within limits."""

import bz2
import gzip
import lzma
import shutil
import stat
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nlpgen_site.errors import Refusal
from pipeline.readers import limits

_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh9": bz2, b"\xfd7zXZ": lzma}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)


def is_archive(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06", *_COMPRESSIONS)) or _is_tar(start)


def _is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\x00", b"ustar ")


class Allowance:
    """What an archive may still unpack to. The archives inside it draw on the same allowance."""

    def __init__(self, archive: Path) -> None:
        self.largest = limits.largest_expansion(archive.stat().st_size)
        self.size = self.members = 0

    def check(self, size: int, members: int = 0) -> None:
        if self.size + size > self.largest:
            raise Refusal(
                f"it expands to more than {self.largest // limits.MEGABYTE:,} MB, "
                "the limit for an archive of its size; if you trust it, unpack it yourself"
            )
        if self.members + members > limits.MOST_MEMBERS:
            raise Refusal(f"it holds more than the limit of {limits.MOST_MEMBERS:,} files")


class Unpacked:
    """An archive's files, which stay on disk for as long as anything refers to this."""

    def __init__(self, archive: Path, allowance: Allowance) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="nlpgen-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.allowance = allowance
        self.refused: list[tuple[str, str]] = []
        """Members that were not unpacked, each with the cause."""
        try:
            for name, stream in self._members(archive):
                self._write(name, stream)
        except (*_DAMAGE, NotImplementedError, OSError) as error:
            raise Refusal(f"the archive could not be unpacked: {error}") from error

    def _members(self, archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
        with archive.open("rb") as file:
            start = file.read(8)
        if start.startswith(b"PK"):
            yield from self._zip_members(archive)
            return
        openers = (m.open for magic, m in _COMPRESSIONS.items() if start.startswith(magic))
        with next(openers, open)(archive, "rb") as stream:
            is_tar = _is_tar(stream.read(512))
            stream.seek(0)
            if is_tar:
                yield from self._tar_members(stream)
            else:
                yield archive.stem, stream

    def _zip_members(self, archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
        with zipfile.ZipFile(archive) as bundle:
            listed = bundle.infolist()
            self.allowance.check(sum(member.file_size for member in listed), len(listed))
            for member in listed:
                if member.flag_bits & 1:
                    raise Refusal("the archive is locked with a password")
                if stat.S_ISLNK(member.external_attr >> 16):
                    self.refused.append((member.filename, "it is a link, not a file"))
                elif not member.filename.endswith(("/", "\\")):
                    with bundle.open(member) as stream:
                        yield member.filename, stream

    def _tar_members(self, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
        with tarfile.open(fileobj=stream, mode="r:") as bundle:
            for member in bundle:
                self.allowance.members += not member.isfile()
                self.allowance.check(member.size)
                if member.isfile() and (content := bundle.extractfile(member)):
                    yield member.name, content
                elif not member.isdir():
                    self.refused.append((member.name, "it is a link, not a file"))

    def _write(self, name: str, stream: IO[bytes]) -> None:
        self.allowance.members += 1
        self.allowance.check(0)
        relative = PurePosixPath(name.replace("\\", "/"))
        target = self.folder / relative
        if relative.is_absolute() or ".." in relative.parts:
            self.refused.append((name, "its path leads outside the archive"))
        elif len(relative.parts) > limits.DEEPEST_FOLDER:
            self.refused.append((name, f"it lies more than {limits.DEEPEST_FOLDER} folders deep"))
        elif target.exists():
            self.refused.append((name, "the archive holds two files of this name"))
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                while chunk := stream.read(limits.MEGABYTE):
                    self.allowance.check(len(chunk))
                    self.allowance.size += file.write(chunk)
