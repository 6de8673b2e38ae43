"""A backup is one zip file: a manifest, and a copy of the database."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from pathlib import Path
from types import ModuleType

from django.conf import settings
from django.core.cache import caches
from django.db import DatabaseError, connection
from django.utils import timezone

from nlpgen_site.backups import postgresql, sqlite
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from nlpgen_site.service.locks import sole_service
from nlpgen_site.service.outages import DAMAGED, outage_of
from nlpgen_site.service.versions import applied_migrations, check_not_newer

MANIFEST = "nlpgen-backup.json"
CHUNK_BYTES = 1 << 20


def dated_path(kind: str, folder: Path | None = None) -> Path:
    folder = folder or settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{kind}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"


def back_up(path: Path, progress: Progress = silent) -> Path:
    """The file appears only once it is whole, and only its owner can read it."""
    if path.exists():
        raise Refusal(f"{path} already exists. Choose another name.")
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    manifest = {"database": connection.vendor, "migrations": sorted(applied_migrations())}
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as scratch:
        progress(0, None, "copying the database")
        _copier().dump(Path(scratch))
        partial = Path(scratch) / "partial.zip"
        partial.touch(mode=0o600)
        _pack(partial, manifest, [Path(scratch) / name for name in _copier().FILES], progress)
        return partial.replace(path)


def restore(path: Path) -> Path | None:
    """Replaces the database. Gives the backup of what was there, unless it was empty or damaged."""
    with (
        sole_service(),
        tempfile.TemporaryDirectory(prefix=".restore-", dir=settings.HOME) as scratch,
    ):
        _unpack(path, Path(scratch))
        try:
            replaced = back_up(dated_path("before-restoring")) if applied_migrations() else None
        except (DatabaseError, sqlite3.DatabaseError) as error:
            if outage_of(error) != DAMAGED:
                raise
            replaced = None
            sqlite.load_over_damage(Path(scratch))
        else:
            _copier().load(Path(scratch))
        for name in ("default", "columns"):  # They go by id, and the ids now mean other things.
            caches[name].clear()
    return replaced


def _copier() -> ModuleType:
    return sqlite if connection.vendor == "sqlite" else postgresql


def _pack(path: Path, manifest: object, files: list[Path], progress: Progress) -> None:
    done, total = 0, sum(file.stat().st_size for file in files)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        for file in files:
            with file.open("rb") as plain, archive.open(file.name, "w", force_zip64=True) as packed:
                while chunk := plain.read(CHUNK_BYTES):
                    done += packed.write(chunk)
                    progress(done // CHUNK_BYTES, total // CHUNK_BYTES, "MB")


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["database"] != connection.vendor:
                raise Refusal(
                    f"This is a backup of {manifest['database']}, and the database in use is "
                    f"{connection.vendor}. Set or unset DATABASE_URL to match."
                )
            check_not_newer({(app, name) for app, name in manifest["migrations"]}, "backup")
            archive.extractall(folder, _copier().FILES)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise Refusal(f"{path} is not a whole backup made by `nlpgen backup`.") from None
