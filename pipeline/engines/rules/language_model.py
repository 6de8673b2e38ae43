"""Finds spaCy's English model, which is not on PyPI, and fetches it once if it is missing."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from nlpgen_site.errors import Refusal

MODEL = "en_core_web_sm"
VERSION = "3.8"
FOLDER_VARIABLE = "NLPGEN_SPACY_MODEL"
_LONGEST_FETCH = 300


def find_model() -> Path | None:
    """The model's folder, if it is here already. A named folder that lacks it is refused."""
    if named := os.environ.get(FOLDER_VARIABLE):
        if found := _model_in(Path(named).expanduser()):
            return found
        raise Refusal(f"{FOLDER_VARIABLE} names {named}, which holds no spaCy model.")
    return _installed() or _model_in(_cached())


def ensure_model() -> Path:
    if found := find_model():
        return found
    cached = _cached()
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.parent / "fetch.lock"):
            # Another process may have fetched it while this one waited.
            if not _model_in(cached):
                _fetch(cached)
    except OSError as error:
        raise _unavailable([f"{cached.parent}: {error.strerror}"]) from None
    return cached


def _cached() -> Path:
    return user_cache_path("nlpgen") / f"{MODEL}-{VERSION}"


def _installed() -> Path | None:
    spec = find_spec(MODEL)
    return _model_in(Path(spec.origin).parent) if spec and spec.origin else None


def _model_in(folder: Path) -> Path | None:
    """The model's data, given its own folder or that of the package around it."""
    places = [folder, *folder.glob(f"{MODEL}-*"), *folder.glob(f"{MODEL}/{MODEL}-*")]
    return next((place for place in places if (place / "config.cfg").is_file()), None)


def _fetch(cached: Path) -> None:
    failures = []
    with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
        target = Path(scratch) / "fetched"
        for route, command in _routes(target):
            failure = _failure_of(command)
            fetched = next(target.rglob(f"{MODEL}-*/config.cfg"), None)
            if fetched and not failure:
                # One rename, so that no other process sees half a model. The copy follows links.
                whole = shutil.copytree(fetched.parent, Path(scratch) / "whole")
                shutil.rmtree(cached, ignore_errors=True)
                whole.rename(cached)
                return
            failures.append(f"{route}: {failure or 'it fetched no model'}")
            shutil.rmtree(target, ignore_errors=True)
    raise _unavailable(failures)


def _routes(target: Path) -> Iterator[tuple[str, list[str]]]:
    for name in ("micromamba", "mamba", "conda"):
        if program := shutil.which(name):
            create = [program, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(target)]
            channel = ["--override-channels", "--channel", "conda-forge"]
            yield name, [*create, *channel, f"spacy-model-{MODEL}={VERSION}"]
            break
    download = [sys.executable, "-m", "spacy", "download", MODEL]
    yield "spacy download", [*download, "--no-deps", "--target", str(target)]


def _failure_of(command: list[str]) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_LONGEST_FETCH,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {_LONGEST_FETCH} seconds"
    if not done.returncode:
        return ""
    said = (done.stderr.strip() or done.stdout.strip()).splitlines()
    return said[-1].strip()[:160] if said else f"exit status {done.returncode}"


def _unavailable(failures: list[str]) -> Refusal:
    return Refusal(
        f"The rule engine needs spaCy’s model {MODEL}, which could not be fetched "
        f"({'; '.join(failures)}). Install it with “python -m spacy download {MODEL}”, "
        f"or set {FOLDER_VARIABLE} to a folder that holds it."
    )
