"""A scheme's files in a folder or a zip. They are read as text, and never unpacked or run."""

import io
import stat
import zipfile
import zlib
from collections.abc import Mapping
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO

from nlpgen_site.errors import Refusal

BUILT_IN = Path(__file__).parent / "builtin"
DECLARATION, PRACTICE = "scheme.toml", "practice.toml"
LARGEST_FILE = 500_000
MOST_FILES = 200
_DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError)
Files = Mapping[str, str]
"""A scheme's files: their text, by their path inside its folder."""


def prompt_file(module: object) -> str:
    return f"prompts/{module}.md"


def files_at(path: Path) -> Files:
    """Of a folder, a zip, or the folder that holds this scheme.toml."""
    if path.is_dir():
        return folder_files(path)
    if not path.is_file():
        raise Refusal(f"There is no folder or zip {path}.")
    if path.name == DECLARATION:
        return folder_files(path.parent)
    with path.open("rb") as file:
        return zip_files(file, path.name)


def folder_files(folder: Path) -> Files:
    paths = [folder / DECLARATION, folder / PRACTICE, *sorted(folder.glob(prompt_file("[!.]*")))]
    _check_count(len(paths))
    files = {}
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if path.exists() and not path.resolve().is_relative_to(folder.resolve()):
            raise Refusal(f"{name} is a link that leads outside the scheme’s folder.")
        if path.is_file():
            with path.open("rb") as file:
                files[name] = _text(name, file)
    return files


def zip_files(file: IO[bytes], name: str) -> Files:
    try:
        with zipfile.ZipFile(file) as bundle:
            files = {}
            for inside, member in _members(bundle, name).items():
                with bundle.open(member) as stream:
                    files[inside] = _text(inside, stream)
            return files
    except (*_DAMAGE, NotImplementedError, ValueError, OSError):
        raise Refusal(f"{name} is not a readable zip. Zip the scheme’s whole folder.") from None


def zipped(files: Files, folder: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, text in files.items():
            bundle.writestr(f"{folder}/{name}", text)
    return packed.getvalue()


def write_files(files: Files, target: Path, name: str) -> None:
    """As a zip if `target` is named like one, and else as a folder. Nothing is overwritten."""
    if target.is_file() or (target.is_dir() and any(target.iterdir())):
        raise Refusal(f"{target} already exists. Name a new folder or zip.")
    if target.suffix.lower() == ".zip":
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(zipped(files, name))
        return
    for inside, text in files.items():
        (target / inside).parent.mkdir(parents=True, exist_ok=True)
        (target / inside).write_text(text, encoding="utf-8")


def _members(bundle: zipfile.ZipFile, name: str) -> dict[str, zipfile.ZipInfo]:
    """The scheme's own, by their path from wherever scheme.toml lies."""
    listed = {PurePosixPath(m.filename.replace("\\", "/")): m for m in bundle.infolist()}
    for path in listed:
        if path.is_absolute() or ".." in path.parts:
            raise Refusal(f"{name}: the path {path} leads outside the scheme’s folder.")
    roots = [path.parent for path in listed if path.name == DECLARATION]
    if len(roots) != 1:
        found = f"one in each of {', '.join(map(str, roots[:5]))}" if roots else "none"
        raise Refusal(f"{name} must hold one {DECLARATION}, and it has {found}.")
    members = {}
    for path, member in listed.items():
        inside = str(path.relative_to(roots[0])) if path.is_relative_to(roots[0]) else ""
        if inside not in (DECLARATION, PRACTICE, prompt_file(path.stem)) or path.stem[0] == ".":
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            raise Refusal(f"{inside} is a link, not a file.")
        if member.flag_bits & 1:
            raise Refusal(f"{name} is locked with a password.")
        members[inside] = member
    _check_count(len(members))
    return members


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise Refusal(f"prompts/ holds more than the limit of {MOST_FILES} files.")


def _text(name: str, file: IO[bytes]) -> str:
    """With plain line ends, so that saving on Windows makes no new version."""
    content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise Refusal(f"{name} is larger than the limit of {LARGEST_FILE // 1000} kB.")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Refusal(f"{name} is not UTF-8 text. Save it again as UTF-8.")
    return text
