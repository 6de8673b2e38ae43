"""Files sent from a page, kept under the installation's home until a job has read them."""

import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from nlpgen_site.encodings import NAMES
from nlpgen_site.errors import Refusal


class MultipleFileInput(forms.FileInput):
    allow_multiple_selected = True


class MultipleFileField(forms.FileField):
    """Cleans to a list of files."""

    widget = MultipleFileInput

    def __init__(self, **options: Any) -> None:
        # One empty file is reported by name later, and must not hold up the rest.
        super().__init__(allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [file for given in data or [None] if (file := clean_one(given, initial))]


def encoding_field() -> forms.ChoiceField:
    """Its value goes to `start_job` as `encoding`, or to `reading_as`."""
    choices = {"": "Detect it", **NAMES}
    return forms.ChoiceField(label="Text encoding", choices=choices, required=False)


def keep_uploads(files: Iterable[UploadedFile]) -> Path:
    """A new folder holding the files under their own names."""
    _root().mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=_root()))
    try:
        _write(files, folder)
    except OSError:
        discard_uploads(folder)  # Half an upload must not keep a full disk full.
        raise
    return folder


def _write(files: Iterable[UploadedFile], folder: Path) -> None:
    for number, file in enumerate(files, 1):
        path = folder / Path(file.name or "upload").name
        if path.exists():
            path = folder / str(number) / path.name
            path.parent.mkdir()
        with path.open("wb") as kept:
            kept.writelines(file.chunks())


def kept_uploads(folder_name: str) -> Path:
    """The folder again, from the name that a form carried to its next step."""
    folder = _root() / folder_name
    if not folder_name.replace("_", "").isalnum() or not folder.is_dir():
        raise Refusal("The uploaded files are no longer kept. Upload them again.")
    return folder


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def discard_uploads(folder: Path | str) -> None:
    """Removes a folder that `keep_uploads` made, and leaves any other path alone."""
    if Path(folder).parent == _root():
        shutil.rmtree(folder, ignore_errors=True)


def discard_uploads_before(cutoff: datetime) -> None:
    for folder in _root().glob("*"):
        with suppress(FileNotFoundError):  # Its job has just discarded it.
            if folder.stat().st_mtime < cutoff.timestamp():
                discard_uploads(folder)


def _root() -> Path:
    return settings.HOME / "uploads"
